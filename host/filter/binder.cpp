#include "host/filter/binder.hpp"

#include <algorithm>
#include <span>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"
#include "host/base/characters.hpp"
#include "host/conventions/type_text.hpp"

namespace polyhive::filter {
namespace {

using enum Comparison;

/// Returns the comparison that is true exactly where this one is false.
Comparison opposite(Comparison comparison) {
  constexpr Comparison opposites[] = {not_equal, equal, greater_or_equal, greater, less_or_equal, less};
  return opposites[static_cast<std::size_t>(comparison)];
}

/// Returns the comparison that means the same once the operands have changed places.
Comparison mirrored(Comparison comparison) {
  constexpr Comparison mirrors[] = {equal, not_equal, greater, greater_or_equal, less, less_or_equal};
  return mirrors[static_cast<std::size_t>(comparison)];
}

bool is_key(const Operand& operand) { return operand.kind == Operand::Kind::key; }
bool is_null(const Operand& operand) { return operand.kind == Operand::Kind::null; }

bool is_text(const Type& type) {
  return type.kind == TypeKind::string || type.kind == TypeKind::varchar || type.kind == TypeKind::padded_char;
}

/// A string may spell a value of any type. Engines disagree on the other conversions, such as whether 1 equals '01'.
bool may_be_of(const Type& type, const Operand& literal) {
  switch (literal.kind) {
    case Operand::Kind::boolean:
      return type.kind == TypeKind::boolean;
    case Operand::Kind::number:
      return type.kind >= TypeKind::int8 && type.kind <= TypeKind::decimal;
    case Operand::Kind::date:
      return type.kind == TypeKind::date || type.kind == TypeKind::timestamp;
    case Operand::Kind::timestamp:
      return type.kind == TypeKind::timestamp;
    default:
      return true;
  }
}

/// Returns the type of a literal that is not compared with a key.
Type own_type(const Operand& literal) {
  switch (literal.kind) {
    case Operand::Kind::boolean:
      return {TypeKind::boolean};
    case Operand::Kind::number:
      return {.kind = TypeKind::decimal, .precision = 38, .scale = 18};
    case Operand::Kind::date:
      return {TypeKind::date};
    case Operand::Kind::timestamp:
      return {TypeKind::timestamp};
    default:
      return {TypeKind::string};
  }
}

std::string_view example_of(const Type& type) {
  if (type.kind == TypeKind::date) return ", such as '2024-01-31'";
  if (type.kind == TypeKind::timestamp) return ", such as '2024-01-31 23:59:59'";
  return is_text(type) ? ", in quotes" : "";
}

/// Each method returns a check that passes where a condition has the truth value `wanted`. None passes where the
/// condition is null.
class Binder {
 public:
  Binder(const syntax::Source& source, const std::vector<Column>& keys) : source_(source), keys_(keys) {}

  Check where(const Expression& expression, bool wanted) {
    using Kind = Expression::Kind;
    const std::span<const Operand> operands = expression.operands;
    if (expression.negated) wanted = !wanted;
    std::vector<Check> parts;
    switch (expression.kind) {
      case Kind::negation:
        return where(expression.children.front(), !wanted);
      case Kind::truth:
        return truth(operands[0], wanted);
      case Kind::comparison:
        return compare(operands[0], expression.comparison, operands[1], wanted);
      case Kind::like:
        return like(operands, wanted);
      case Kind::is_null:
        return null_test(operands[0], wanted);
      case Kind::null_safe_equal:
        if (is_null(operands[0]) || is_null(operands[1]))
          return null_test(operands[is_null(operands[0]) ? 1 : 0], wanted);
        parts.push_back(compare(operands[0], equal, operands[1], wanted));
        if (!wanted) parts.push_back(null_test(operands[is_key(operands[0]) ? 0 : 1], true));
        return any_of(std::move(parts));
      case Kind::in:
        for (const Operand& item : operands.subspan(1)) parts.push_back(compare(operands[0], equal, item, wanted));
        break;
      case Kind::between:
        parts.push_back(compare(operands[0], greater_or_equal, operands[1], wanted));
        parts.push_back(compare(operands[0], less_or_equal, operands[2], wanted));
        break;
      case Kind::any:
      case Kind::all:
        for (const Expression& child : expression.children) parts.push_back(where(child, wanted));
        break;
    }
    // An AND is true where all its parts are, and false where any is. An OR is the reverse.
    const bool is_and = expression.kind == Kind::all || expression.kind == Kind::between;
    return is_and == wanted ? all_of(std::move(parts)) : any_of(std::move(parts));
  }

  const std::map<std::size_t, Type>& types() const { return types_; }

 private:
  Check null_test(const Operand& operand, bool wanted) {
    if (!is_key(operand)) return constant(!own_value(operand) == wanted);
    return {InSet{resolve(operand), wanted ? ValueSet::only_null() : ValueSet::all_but_null()}};
  }

  Check truth(const Operand& operand, bool wanted) {
    if (is_null(operand)) return constant(false);
    if (type_of(operand).kind != TypeKind::boolean) {
      source_.refuse(operand.offset, "expected a condition, but this is not boolean and is compared with nothing");
    }
    return compare(operand, equal, {Operand::Kind::boolean, "true"}, wanted);
  }

  Check compare(const Operand& left, Comparison comparison, const Operand& right, bool wanted) {
    if (is_key(right)) {
      if (!is_key(left)) return compare(right, mirrored(comparison), left, wanted);
      resolve(left);
      source_.refuse(right.offset, "expected a literal; text goes in single quotes, and two keys cannot be compared");
    }
    const Type type = type_of(is_null(left) ? right : left);
    const Cell value = value_of(right, type);
    if (!value) return constant(false);
    ValueSet set = ValueSet::where(wanted ? comparison : opposite(comparison), *value);
    if (!is_key(left)) return constant(set.contains(own_value(left)));
    return {InSet{resolve(left), std::move(set)}};
  }

  Check like(std::span<const Operand> operands, bool wanted) {
    const Operand& subject = operands[0];
    if (const Type type = type_of(subject); !is_text(type)) {
      source_.refuse(subject.offset, fmt::format("expected text before LIKE, but this is {}", write_type(type)));
    }
    for (const Operand& operand : operands.subspan(1)) {
      if (operand.kind != Operand::Kind::string && !is_null(operand))
        source_.refuse(operand.offset, "expected a string");
    }
    if (std::ranges::any_of(operands, is_null)) return constant(false);

    const std::string_view escape = operands.size() > 2 ? std::string_view(operands[2].text) : "";
    if (operands.size() > 2 && (escape.empty() || first_character(escape).bytes != escape)) {
      source_.refuse(operands[2].offset, "expected one character after ESCAPE");
    }
    std::optional<LikePattern> pattern = LikePattern::compile(operands[1].text, escape);
    if (!pattern) source_.refuse(operands[1].offset, fmt::format("expected %, _ or {0} after each {0}", escape));
    if (!is_key(subject)) return constant(pattern->matches(subject.text) == wanted);
    return {Like{resolve(subject), *std::move(pattern), wanted}};
  }

  Type type_of(const Operand& operand) { return is_key(operand) ? types_.at(resolve(operand)) : own_type(operand); }

  Cell own_value(const Operand& literal) const { return value_of(literal, own_type(literal)); }

  Cell value_of(const Operand& literal, const Type& type) const {
    if (is_null(literal)) return std::nullopt;
    // A DATE literal may be compared with a timestamp key, but its text must still be a date.
    const Type& read_as = literal.kind == Operand::Kind::date && may_be_of(type, literal) ? own_type(literal) : type;
    Cell value = may_be_of(type, literal) ? parse_value(read_as, literal.text, Excess::refuse) : std::nullopt;
    if (value) return value;
    source_.refuse(literal.offset,
                   fmt::format("expected a value that fits {}{}", write_type(read_as), example_of(read_as)));
  }

  /// Returns the position of the key that the operand names, and records its type in `types_`.
  std::size_t resolve(const Operand& operand) {
    const auto key =
        std::ranges::find_if(keys_, [&](const Column& one) { return equal_ignoring_case(one.name, operand.text); });
    if (key == keys_.end()) {
      Names names;
      for (const Column& one : keys_) names.push_back(quote_name(one.name));
      source_.refuse(operand.offset, fmt::format("expected a partition key, but the table has {}",
                                                 names.empty() ? "none" : "only " + join(names, ", ")));
    }
    const auto position = static_cast<std::size_t>(key - keys_.begin());
    if (types_.contains(position)) return position;
    Result<Type> type = try_read_type(key->type);
    if (!type || !is_comparable(*type)) {
      source_.refuse(operand.offset,
                     fmt::format("a key of type {} cannot be filtered; select it with a spec", key->type),
                     ErrorCode::unsupported);
    }
    types_.emplace(position, *std::move(type));
    return position;
  }

  const syntax::Source& source_;
  const std::vector<Column>& keys_;
  std::map<std::size_t, Type> types_;
};

}  // namespace

Bound bind(const Expression& expression, const syntax::Source& source, const std::vector<Column>& keys) {
  Binder binder(source, keys);
  Check check = binder.where(expression, true);
  return {std::move(check), binder.types()};
}

}  // namespace polyhive::filter
