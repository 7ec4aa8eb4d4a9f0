#include <filesystem>
#include <fstream>

#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/base/json_number.hpp"
#include "host/base/number.hpp"
#include "host/storage/built_in.hpp"
#include "host/storage/durable.hpp"
#include "host/storage/webhdfs_checks.hpp"
#include "host/storage/webhdfs_rights.hpp"

namespace polyhive::storage {
namespace {

using json = JsonTree;
using enum ErrorCode;

/// HDFS has the sticky bit, but neither setuid nor setgid.
constexpr unsigned permission_bits = 01777;

FileInfo describe(const json& status) {
  FileInfo info{status.at("pathSuffix"), status.at("type") == "DIRECTORY", whole_number_at(status, "length")};
  info.permissions = number_in<std::int32_t>(status.value("permission", ""), 8);
  if (status.contains("modificationTime")) info.modified = whole_number_at(status, "modificationTime");
  return info;
}

/// Whether the server says that it has made a change.
bool verdict(const json& reply, std::string_view path) {
  if (reply.contains("boolean") && reply["boolean"].is_boolean()) return reply["boolean"];
  fail(outcome_unknown, "the reply does not say whether {} was changed; check webhdfs.url", path);
}

class WebHdfs final : public Storage {
 public:
  WebHdfs(std::string_view scheme, const StorageRequest& request)
      : settings_(WebHdfsSettings::read(scheme, request)),
        connection_(settings_, request.identity.user),
        timeout_(request.timeout) {}

  Result<FileInfo> status(const std::string& path) override {
    return guard(path, [&](const Deadline& deadline) {
      FileInfo info = describe(connection_.send({"GET", "GETFILESTATUS", path}, deadline).at("FileStatus"));
      info.name = path.substr(path.rfind('/') + 1);
      return info;
    });
  }

  /// Lists the whole folder in one reply. Hadoop decodes the cursor of LISTSTATUS_BATCH twice, so its pages lose files
  /// after a name with "%".
  Result<std::vector<FileInfo>> list(const std::string& folder) override {
    return guard(folder, [&](const Deadline& deadline) {
      std::vector<FileInfo> files;
      const json reply = connection_.send({"GET", "LISTSTATUS", folder}, deadline);
      for (const json& entry : reply.at("FileStatuses").at("FileStatus")) files.push_back(describe(entry));
      // A file is listed as itself, without a name.
      if (!files.empty() && files.front().name.empty()) fail(invalid_argument, "{} is not a folder", folder);
      return files;
    });
  }

  Result<void> make_folder(const std::string& path, std::optional<std::int32_t> permissions) override {
    return guard(path, [&](const Deadline& deadline) {
      WebHdfsRequest request{"PUT", "MKDIRS", path};
      if (permissions) {
        request.parameters["permission"] = fmt::format("{:o}", static_cast<unsigned>(*permissions) & permission_bits);
      } else {
        // Hadoop's client sends both, so that its umask does not narrow a default ACL.
        request.parameters = {{"permission", "755"}, {"unmaskedpermission", "777"}};
      }
      if (!verdict(connection_.send(request, deadline), path)) fail(server_error, "HDFS does not make {}", path);
    });
  }

  /// Without options, RENAME moves into a folder that is in the way, and gives no reason for a failure. A gateway may
  /// ignore the options, which shows in its reply. So until a reply has shown that they work, this first checks that
  /// the target is free.
  Result<void> move(const std::string& from, const std::string& to) override {
    return guard(from, [&](const Deadline& deadline) {
      admit(to, deadline);
      const auto refuse_if_taken = [&] {
        if (exists(to, deadline)) fail(already_exists, "cannot move {}: {} exists", from, to);
      };
      if (!takes_rename_options_) refuse_if_taken();
      json reply;
      try {
        reply = connection_.send({"PUT", "RENAME", from, {{"destination", to}, {"renameoptions", "NONE"}}}, deadline);
      } catch (const Failure& failure) {
        // A file in the way of a folder, or the reverse, has no exception of its own.
        if (failure.code() == server_error) refuse_if_taken();
        throw;
      }
      takes_rename_options_ = reply.is_null();
      if (takes_rename_options_ || verdict(reply, from)) return;
      refuse_if_taken();
      fail(not_found, "cannot move {} to {}: it is missing, or the folder for it is", from, to);
    });
  }

  Result<void> remove(const std::string& path, bool recursive) override {
    return guard(path, [&](const Deadline& deadline) {
      if (path == "/") fail(invalid_argument, "the root of HDFS cannot be deleted");
      const WebHdfsRequest request{"DELETE", "DELETE", path, {{"recursive", recursive ? "true" : "false"}}};
      try {
        if (verdict(connection_.send(request, deadline), path)) return;
      } catch (const Failure& failure) {
        // HDFS checks the right to delete before it looks whether there is anything.
        if (failure.code() != permission_denied || exists(path, deadline)) throw;
      }
      fail(not_found, "cannot delete {}: it does not exist", path);
    });
  }

  Result<void> upload(const std::string& local_file, const std::string& to) override {
    return guard(to, [&](const Deadline&) {
      std::error_code error;
      const std::uintmax_t size = std::filesystem::file_size(local_file, error);
      if (error) fail_with(error.value(), "read", local_file);
      std::ifstream in(local_file, std::ios::binary);
      if (!in) fail_with(errno, "read", local_file);
      connection_.create(to, in, size, timeout_);
      if (in.peek() != EOF) fail(conflict, "{} has grown while it was copied", local_file);
      // A gateway can answer with success and store nothing, and a load would then replace data with less.
      const Result<FileInfo> stored = status(to);
      if (!stored && stored.error().code != not_found) throw Failure(stored.error());
      if (!stored || std::cmp_not_equal(stored->size, size)) {
        fail(server_error, "the server accepted {} bytes for {}, and does not have them", size, to);
      }
    });
  }

  Result<std::optional<std::string>> read_start(const std::string& file, std::size_t size) override {
    return guard(file,
                 [&](const Deadline& deadline) { return std::optional(connection_.read(file, 0, size, deadline)); });
  }

  Result<std::string> read(const std::string& file, std::int64_t offset, std::size_t size) override {
    return guard(file, [&](const Deadline& deadline) { return connection_.read(file, offset, size, deadline); });
  }

  Result<FileRights> rights(const std::string& file) override {
    return guard(file, [&](const Deadline& deadline) { return hdfs_rights(connection_, file, deadline); });
  }

  Result<FileRights> inherited_rights(const std::string& folder) override {
    return guard(folder,
                 [&](const Deadline& deadline) { return hdfs_inherited_rights(connection_, folder, deadline); });
  }

  Result<void> set_rights(const std::string& file, const FileRights& rights) override {
    return guard(file, [&](const Deadline& deadline) { set_hdfs_rights(connection_, file, rights, deadline); });
  }

  /// Asks the name node for the trash folder, since an encryption zone has its own.
  Result<std::optional<std::string>> trash(const std::string& path) override {
    return guard(path, [&](const Deadline& deadline) -> std::optional<std::string> {
      if (!settings_.trash) settings_.trash = is_trash_on(deadline);
      if (!*settings_.trash) return std::nullopt;
      return connection_.send({"GET", "GETTRASHROOT", path}, deadline).at("Path").get<std::string>() + "/Current";
    });
  }

 private:
  bool is_trash_on(const Deadline& deadline) {
    json reply;
    if (!succeeds_unless(invalid_argument,
                         [&] { reply = connection_.send({"GET", "GETSERVERDEFAULTS", "/"}, deadline); })) {
      fail(unsupported, "this server does not say whether its trash is on; set webhdfs.trash to on or off");
    }
    return reply.at("FsServerDefaults").at("trashInterval") > 0;
  }

  /// Refuses a path that the server would take for another.
  void admit(const std::string& path, const Deadline& deadline) {
    // Java would replace bytes that are not UTF-8, and so act on another path.
    if (!path.starts_with('/') || !is_utf8(path)) fail(invalid_argument, "'{}' is not an absolute path in UTF-8", path);
    if (!settings_.unproven.empty()) require_same_cluster(connection_, settings_, deadline);
    settings_.unproven.clear();
    if (reads_paths_exactly_ || path.find_first_of("%+") == std::string::npos) return;
    require_exact_paths(connection_, path, deadline);
    reads_paths_exactly_ = true;
  }

  template <class Body>
  Result<std::invoke_result_t<Body, Deadline>> guard(const std::string& path, Body&& body) {
    return attempt([&] {
      try {
        const Deadline deadline(timeout_, std::nullopt);
        admit(path, deadline);
        return body(deadline);
      } catch (const json::exception& error) {
        fail(protocol_error, "the reply about {} is not one of WebHDFS: {}", path, error.what());
      }
    });
  }

  bool exists(const std::string& path, const Deadline& deadline) {
    return succeeds_unless(not_found, [&] { connection_.send({"GET", "GETFILESTATUS", path}, deadline); });
  }

  WebHdfsSettings settings_;
  WebHdfsConnection connection_;
  std::chrono::milliseconds timeout_;
  bool takes_rename_options_ = false;
  bool reads_paths_exactly_ = false;
};

}  // namespace

Result<std::unique_ptr<Storage>> open_webhdfs(std::string_view scheme, const StorageRequest& request) {
  return attempt([&]() -> std::unique_ptr<Storage> { return std::make_unique<WebHdfs>(scheme, request); });
}

}  // namespace polyhive::storage
