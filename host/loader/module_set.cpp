#include "host/loader/module_set.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "abi/base/failure.hpp"
#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/loader/sources.hpp"

namespace polyhive {
namespace loader {
namespace {

struct Registered {
  std::mutex mutex;
  std::map<polyhive_entry, Module> modules;
};

Registered& registered() {
  static Registered& instance = *new Registered;
  return instance;
}

/// The module names that a version may mean, the most exact first. For "2.1.1-cdh6.3.3" they are cdh-6.3.3, cdh-6.3,
/// cdh-6 and hive-2.1.
Names names_for(std::string version) {
  if (version == "12" || version == "13" || version == "14") version.insert(0, "0.");
  const std::optional<Release> release = Release::parse(version);
  if (!release) return {};
  Names names;
  const std::size_t dash = version.find('-');
  const std::size_t digit = version.find_first_of("0123456789", dash);
  if (digit != std::string::npos && digit > dash + 1) {
    std::string name = version.substr(dash + 1, digit - dash - 1) + "-" + version.substr(digit);
    for (names.push_back(name); contains(name, "."); names.push_back(name)) name.erase(name.rfind('.'));
  }
  names.push_back("hive-" + release->text());
  return names;
}

}  // namespace

ModuleSet::ModuleSet(const Names& sources, const ClientOptions& options, const Deadline& deadline) {
  std::set<std::string_view> read;
  for (const std::string& source : sources) {
    if (!read.insert(source).second) continue;
    if (source.empty()) {
      fail(ErrorCode::invalid_argument, "a source of modules is empty; give \"builtin\", a file, a folder or a URL");
    }
    if (source == "builtin") {
      const std::scoped_lock lock(registered().mutex);
      for (const auto& [entry, module] : registered().modules) add(module);
    }
    for (Module& module : find_modules(source, options, deadline)) add(std::move(module));
  }
  if (modules_.empty()) {
    fail(ErrorCode::bad_module, "there are no modules in '{}'; the built-in ones belong in {}", join(sources, "', '"),
         built_in_folder().native());
  }
  std::ranges::stable_sort(modules_, {}, [](const Module& module) { return module.manifest().release; });
}

void ModuleSet::add(Module module) {
  if (find(module.manifest().name) == nullptr) modules_.push_back(std::move(module));
}

const Module* ModuleSet::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(modules_, [&](const Module& module) { return module.manifest().name == name; });
  return found == modules_.end() ? nullptr : &*found;
}

const Module& ModuleSet::select(std::string_view hive_version) const {
  const std::string version(trim(hive_version));
  if (const Module* named = find(version)) return *named;
  const Names names = names_for(version);
  for (const std::string& name : names) {
    if (const Module* module = find(name)) return *module;
  }
  for (const Module& module : modules_) {  // A vendor's build, given in place of the stock one.
    if (!names.empty() && "hive-" + module.manifest().release.text() == names.back()) return module;
  }

  Names known;
  for (const Module& module : modules_) {
    const ModuleInfo info = module.info();
    known.push_back(module.built_in() ? info.name : fmt::format("{} (declared by {})", info.name, *info.path));
  }
  const bool all_built_in = std::ranges::all_of(modules_, &Module::built_in);
  const bool well_formed = !names.empty() || version.starts_with("hive-");
  fail(all_built_in || !well_formed ? ErrorCode::invalid_argument : ErrorCode::bad_module,
       "no module is for Hive version '{}'; there are {}", version, join(known, ", "));
}

}  // namespace loader

Result<std::vector<ModuleInfo>> list_modules(const Names& sources, const ClientOptions& options,
                                             const CallOptions& call) {
  return attempt([&] {
    const Deadline deadline(call.timeout.value_or(options.timeout), call.cancellation);
    const loader::ModuleSet modules(sources, options, deadline);
    std::vector<ModuleInfo> infos;
    for (const loader::Module& module : modules.all()) infos.push_back(module.info());
    return infos;
  });
}

Result<ModuleInfo> load_module(std::string_view hive_version, const Names& sources, const ClientOptions& options,
                               const CallOptions& call) {
  return attempt([&] {
    const Deadline deadline(call.timeout.value_or(options.timeout), call.cancellation);
    const loader::ModuleSet modules(sources, options, deadline);
    const loader::Module& module = modules.select(hive_version);
    module.load(deadline);
    return module.info();
  });
}

Result<ModuleInfo> register_module(polyhive_entry entry) {
  return attempt([&] {
    const std::scoped_lock lock(loader::registered().mutex);
    auto& modules = loader::registered().modules;
    if (modules.contains(entry)) return modules.at(entry).info();
    const loader::Module module = loader::Module::from_entry(entry);
    for (const auto& [other_entry, other] : modules) {
      if (other.manifest().name != module.manifest().name) continue;
      fail(ErrorCode::already_exists, "another module named {} is registered", module.manifest().name);
    }
    modules.emplace(entry, module);
    return module.info();
  });
}

}  // namespace polyhive
