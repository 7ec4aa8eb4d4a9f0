#include "host/net/local_file.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "abi/base/failure.hpp"
#include "host/base/descriptor.hpp"
#include "host/net/endpoint.hpp"

namespace polyhive::net {
namespace {

namespace fs = std::filesystem;

/// Returns the file that `uri` names if it is known to be missing, and else an empty path. The module reports other
/// faults.
fs::path missing_file(std::string_view uri) {
  if (!is_store_uri(uri)) return {};
  const Endpoint endpoint = parse_endpoints(uri).front();
  std::error_code ignored;
  if (endpoint.scheme != Scheme::local || fs::status(endpoint.path, ignored).type() != fs::file_type::not_found) {
    return {};
  }
  return endpoint.path;
}

}  // namespace

void require_local_file(std::string_view uri) {
  const fs::path path = missing_file(uri);
  if (path.empty()) return;
  fail(ErrorCode::not_found,
       "there is no metastore at {}; check the path, or make one with a write such as CREATE DATABASE", path.native());
}

void make_local_file(std::string_view uri) {
  fs::path path = missing_file(uri);
  if (path.empty()) return;
  for (std::error_code ignored; fs::is_symlink(path, ignored);) path = path.parent_path() / fs::read_symlink(path);
  // This opens no descriptor. Closing one would drop the locks that another thread may hold on the file by then.
  if (mknod(path.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0) == 0 || errno == EEXIST) return;
  if (errno == ENOENT || errno == ENOTDIR) {
    fail(ErrorCode::invalid_argument, "there is no folder {} to hold the metastore", path.parent_path().native());
  }
  const bool is_denied = errno == EACCES || errno == EPERM || errno == EROFS;
  const std::string reason = last_system_error();
  fail(is_denied ? ErrorCode::permission_denied : ErrorCode::server_error, "cannot make the metastore {}: {}",
       path.native(), reason);
}

}  // namespace polyhive::net
