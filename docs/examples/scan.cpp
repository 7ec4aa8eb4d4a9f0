// Prints what an engine needs in order to read a table: its columns, its files, and the rest of the filter.

#include <iostream>
#include <polyhive/client.hpp>
#include <polyhive/plan.hpp>
#include <polyhive/settings.hpp>

static int report(const polyhive::Error& error) {
  std::cerr << name_of(error.code) << ": " << error.message << '\n';
  return 1;
}

static int print_scan(const polyhive::Client& client, const polyhive::ScanRequest& request) {
  const polyhive::CancellationToken cancellation;
  const polyhive::CallOptions options{.timeout = std::chrono::seconds(30), .cancellation = cancellation};
  const auto plan = client.plan_scan(request, options);
  if (!plan) return report(plan.error());
  for (const auto& column : plan->columns()) std::cout << column.name << ' ' << to_string(column.type) << '\n';

  auto files = plan->files();
  if (!files) return report(files.error());
  for (const auto& file : *files) {
    if (!file) return report(file.error());
    std::cout << name_of(file->format) << ' ' << file->path << '\n';
  }
  std::cout << "still to apply: " << plan->residual().text << '\n';
  return 0;
}

int main(int count, char** arguments) {
  if (count != 5) return report({polyhive::ErrorCode::invalid_argument, "give METASTORE DATABASE TABLE FILTER"});
  const auto settings = polyhive::load_settings({.metastore = arguments[1]});
  if (!settings) return report(settings.error());
  const auto client = polyhive::Client::open(settings->options);
  if (!client) return report(client.error());
  return print_scan(*client, {.database = arguments[2], .table = arguments[3], .filter = arguments[4]});
}
