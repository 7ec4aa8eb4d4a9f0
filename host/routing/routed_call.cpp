#include "host/routing/routed_call.hpp"

#include "abi/base/default_catalog.hpp"
#include "host/conventions/names.hpp"
#include "host/net/local_file.hpp"
#include "host/routing/view_text.hpp"

namespace polyhive::routing {

RoutedCall::RoutedCall(const detail::Router& router, const CallOptions& options, Effect effect)
    : router_(router), options_(options), effect_(effect) {
  if (!router.is_direct()) identity_ = router.identify(options);
}

// An empty name is left to be filled in, or to be refused.
void RoutedCall::translate(Role role, std::string& name, Direction direction) {
  if ((role != Role::database && role != Role::other_database) || name.empty()) return;
  direction == Direction::inward ? enter_database(name) : void(name.insert(0, prefix_));
}

void RoutedCall::translate(Role role, Names& tables, Direction direction) {
  for (std::string& table : tables) {
    const std::size_t dot = table.find('.');
    if (role != Role::qualified_tables || dot == std::string::npos) continue;
    std::string database = table.substr(0, dot);
    translate(Role::database, database, direction);
    table.replace(0, dot, database);
  }
}

void RoutedCall::translate(Role role, std::int64_t& id, Direction direction) {
  if (role != Role::lock) return;
  direction == Direction::inward ? enter_lock(id) : void(id = target_->backend->tag_lock(id));
}

void RoutedCall::enter_database(std::string& database) {
  normalize_name("database", database);
  Target target = router_.find(identity_, database);
  if (target_ && target_->backend != target.backend) {
    fail(ErrorCode::unsupported,
         "{} is in the metastore {} and {} is in {}, and one call cannot span two; `polyhive copy` takes metadata "
         "across",
         first_database_, target_->name(), database, target.name());
  }
  if (!target_) first_database_ = database;
  prefix_ = target.prefix;
  database.erase(0, prefix_.size());
  if (!target_) {
    target_ = std::move(target);
  } else if (target.read_only) {
    target_->read_only = true;
  }
}

void RoutedCall::enter_lock(std::int64_t& id) {
  for (Target& target : router_.reachable(identity_)) {
    if (target.backend->lock_tag == id >> operations::lock_tag_shift && (!target_ || target_->read_only)) {
      target_ = std::move(target);
    }
  }
  if (!target_) fail(ErrorCode::not_found, "lock {} is of no metastore that {} can reach", id, identity_.user);
  id ^= target_->backend->tag_lock(0);
}

// Refuses a view whose text would mean other tables to this caller. An engine looks up the names in the text through
// the routes, but they were written for the view's own metastore.
void RoutedCall::check_view(const Table& table) const {
  if (prefix_.empty()) return;
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::unsupported,
         "the view {} cannot be used under the prefix {}: {}. Route it, and every database that it reads, by name "
         "instead",
         table.name, prefix_, reason);
  };
  const std::optional<Names> databases = databases_read_by(table);
  if (!databases) refuse("its text does not show which tables it reads");
  for (const std::string& database : *databases) {
    const std::optional<Target> seen = router_.try_find(identity_, database);
    if (seen && seen->backend == target_->backend && seen->prefix.empty()) continue;
    refuse(
        fmt::format("its text names the database {}, which is one thing to this caller and another to the metastore {}",
                    database, target_->name()));
  }
}

operations::ClientCall RoutedCall::begin() {
  if (!target_) target_ = router_.find(identity_, {});
  if (effect_ == Effect::read) {
    net::require_local_file(target_->backend->options.uri);
    operations::ClientCall call(target_->backend, options_);
    if (const std::shared_ptr<const Table>& known = options_.known_table;
        known && known->database.starts_with(target_->prefix) &&
        known->catalog.value_or(default_catalog) == call.context().catalog.value_or(default_catalog)) {
      Table unprefixed = *known;
      unprefixed.database.erase(0, target_->prefix.size());
      call.take_as_read(std::move(unprefixed));
    }
    return call;
  }
  if (target_->read_only) {
    fail({.code = ErrorCode::permission_denied, .reason = Reason::read_only},
         "the metastore {} is read_only{}, so nothing was sent", target_->name(),
         target_->backend->options.read_only ? "" : " by " + target_->rule);
  }
  net::make_local_file(target_->backend->options.uri);
  CallOptions options = options_;
  options.fresh = true;
  return {target_->backend, options};
}

void RoutedCall::rethrow(Error error) {
  if (router_.is_direct()) throw Failure(std::move(error));
  leave(error);
  fail(error, "the metastore {}{}: {}", target_->name(),
       target_->prefix.empty() ? "" : fmt::format(", whose names lack the prefix {}", target_->prefix), error.message);
}

}  // namespace polyhive::routing
