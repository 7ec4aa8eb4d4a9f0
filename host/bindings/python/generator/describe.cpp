// Prints the model and the operations as the compiler sees them, for declarations.py: one Python literal a line.

#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "host/bindings/python/kinds.hpp"
#include "host/migration/conformance/conformance.hpp"
#include "host/migration/migration.hpp"
#include "polyhive/transaction.hpp"

namespace polyhive::python {
namespace {

template <class T>
std::string type_of();

template <class T>
std::string literal(const T& value) {
  std::ostringstream out;
  if constexpr (std::same_as<T, bool>) {
    out << (value ? "True" : "False");
  } else if constexpr (std::is_arithmetic_v<T>) {
    out << std::showpoint << std::setprecision(17) << +value;
  } else if constexpr (std::same_as<T, std::string>) {
    out << std::quoted(value);
  } else if constexpr (std::is_enum_v<T>) {
    out << std::quoted(name_of(value));
  } else {
    if (value != T{}) throw std::logic_error("a default of type " + class_name<T>() + " must be empty");
    out << (std::same_as<T, Bytes> ? "b''" : Optional<T> || JsonText<T> ? "None" : "...");
  }
  return out.str();
}

/// [(name, type, default), ...], where a default of `...` is an empty container or struct.
template <class Struct>
std::string fields_of() {
  std::string fields;
  const Struct defaults{};
  for_each_field(defaults, [&]<class Member>(std::string_view name, const Member& member) {
    fields += "('" + std::string(name) + "', " + type_of<Member>() + ", " + literal(member) + "), ";
  });
  return "[" + fields + "]";
}

/// Prints a struct or an enum, and all that it holds, the first time that it is met.
template <class T>
std::string declare() {
  static bool declared = false;
  std::string name = "'" + class_name<T>() + "'";
  if (std::exchange(declared, true)) return name;
  if constexpr (std::is_enum_v<T>) {
    std::cout << "('enum', " << name << ", '" << enum_names(T{}) << "')\n";
  } else {
    const std::string fields = fields_of<T>();
    std::cout << "('struct', " << name << ", " << fields << ")\n";
  }
  return name;
}

/// A type's name, or a tuple of a container's kind and its arguments.
template <class T>
std::string type_of() {
  if constexpr (std::is_void_v<T>) {
    return "'None'";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::same_as<T, bool> ? "'bool'" : std::integral<T> ? "'int'" : "'float'";
  } else if constexpr (std::same_as<T, std::string>) {
    return "'str'";
  } else if constexpr (std::same_as<T, Bytes>) {
    return "'bytes'";
  } else if constexpr (JsonText<T>) {
    return "'typing.Any'";
  } else if constexpr (Box<T>) {
    return type_of<typename T::boxed_type>();
  } else if constexpr (Optional<T>) {
    return "('optional', " + type_of<typename T::value_type>() + ")";
  } else if constexpr (Vector<T>) {
    return "('list', " + type_of<typename T::value_type>() + ")";
  } else if constexpr (Map<T>) {
    return "('dict', " + type_of<typename T::key_type>() + ", " + type_of<typename T::mapped_type>() + ")";
  } else {
    return declare<T>();
  }
}

template <class Request>
void describe_method(std::string_view name, const std::string& response, const char* kind = "method") {
  const std::string fields = fields_of<Request>();
  std::cout << "('" << kind << "', '" << name << "', '" << class_name<Request>() << "', " << fields << ", " << response
            << ")\n";
}

void describe() {
  std::cout << "('errors', '" << enum_names(ErrorCode{}) << "')\n";
  declare<Error>();
#define POLYHIVE_DESCRIBE(Operation, name, ...) \
  describe_method<op::Operation>(#name, type_of<op::Operation::Response>());
  POLYHIVE_OPERATIONS(POLYHIVE_DESCRIBE)
  describe_method<PartitionQuery>("list_partitions", "'Listing'");
  describe_method<op::Lock>("acquire_lock", "'HeldLock'");
  describe_method<Repair>("repair", type_of<Repaired>());
  describe_method<Recover>("recover", type_of<std::vector<Recovered>>());
  declare<Committed>();
  declare<FilterTree>();
  declare<ScanColumn>();
  declare<ScanFile>();
  using namespace migration;
  describe_method<DiffOptions>("diff", type_of<Report>(), "job");
  describe_method<CopyOptions>("copy", type_of<Report>(), "job");
  describe_method<ConformanceOptions>("check_conformance", type_of<std::vector<CheckResult>>(), "check");
}

}  // namespace
}  // namespace polyhive::python

int main() { polyhive::python::describe(); }
