// Converts between the model and Glue's objects.
#pragma once

#include "plugins/glue/json.hpp"
#include "polyhive/model.hpp"

namespace polyhive::glue {

inline bool has_text(const std::optional<std::string>& text) { return text && !text->empty(); }

/// What the model has no place for travels in `preserved`, and goes back to the same URI alone. What Glue has no place
/// for is `unsupported`.
class Mapping {
 public:
  explicit Mapping(const std::string& origin) : mark_(origin + '\n') {}

  Database database(Json object) const;
  Table table(Json object) const;
  Partition partition(Json object) const;
  Function function(Json object) const;

  /// These return Glue's DatabaseInput, TableInput and so on.
  Json input(const Database& database) const;
  Json input(const Table& table) const;
  Json input(const Partition& partition) const;
  Json input(const Function& function) const;

  /// Gives each part of `wanted` that lacks Glue's own fields those of `stored`. An update replaces the whole object,
  /// and one that came through Hive's protocol, or was built anew, cannot have them. Columns go by their names, and
  /// `renamed` has new names by old ones.
  void inherit(const Preserved& stored, Preserved& wanted) const;
  void inherit(const Table& stored, Table& wanted, const Parameters& renamed) const;
  void inherit(const Partition& stored, Partition& wanted) const;

 private:
  void inherit(const std::vector<Column>& stored, std::vector<Column>& wanted, const Parameters& renamed) const;
  void inherit(const StorageDescriptor& stored, StorageDescriptor& wanted, const Parameters& renamed) const;

  std::vector<Column> columns(Json::array_t list) const;
  StorageDescriptor storage(Json object) const;
  Json input(const std::vector<Column>& columns) const;
  Json input(const StorageDescriptor& storage) const;

  Preserved pack(Json rest) const;
  Json unpack(const Preserved& preserved) const;

  std::string mark_;
};

/// Fails with `unsupported` if `is_set`.
void refuse_if(bool is_set, std::string_view what);

}  // namespace polyhive::glue
