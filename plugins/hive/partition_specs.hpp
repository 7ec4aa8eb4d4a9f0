// Partitions from Hive's groups of them, which state once what their members share.
#pragma once

#include "plugins/sdk/batch_builder.hpp"

namespace polyhive::hive {

/// Takes only what a partition has besides its storage. A group's members have a path after its root, and the others a
/// location of their own.
template <class Spec>
sdk::BatchBuilder rows_of_specs(const std::vector<Spec>& specs) {
  sdk::BatchBuilder batch;
  const std::int32_t details = batch.share_details({});
  std::vector<std::string_view> values;
  std::vector<sdk::BatchBuilder::Parameter> parameters;
  const auto add = [&](const auto& partition, std::optional<std::string_view> location) {
    values.assign(partition.values.begin(), partition.values.end());
    parameters.assign(partition.parameters.begin(), partition.parameters.end());
    batch.add({values, parameters, location, partition.createTime, partition.lastAccessTime, {}, details});
  };
  std::string location;
  for (const Spec& spec : specs) {
    for (const auto& member : spec.sharedSDPartitionSpec.partitions) {
      location.assign(spec.rootPath).append(member.relativePath);
      add(member, member.__isset.relativePath ? std::optional<std::string_view>(location) : std::nullopt);
    }
    for (const auto& other : spec.partitionList.partitions) {
      add(other, other.sd.__isset.location ? std::optional<std::string_view>(other.sd.location) : std::nullopt);
    }
  }
  return batch;
}

}  // namespace polyhive::hive
