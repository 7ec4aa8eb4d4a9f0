#include "plugins/local/file.hpp"

#include "plugins/local/definition.hpp"
#include "plugins/local/format.hpp"
#include "plugins/local/location.hpp"

namespace polyhive::local {
namespace {

namespace fs = std::filesystem;

/// SQLite allows 512 bytes, and needs some of them for the journal's suffix.
constexpr std::size_t max_path_bytes = 500;

// SQLite's file header.
constexpr std::string_view magic{"SQLite format 3\0", 16};
constexpr std::size_t header_size = 100;
constexpr std::size_t user_version_offset = 60;
constexpr std::size_t application_id_offset = 68;

std::int32_t big_endian(std::string_view header, std::size_t offset) {
  std::uint32_t value = 0;
  for (const char byte : header.substr(offset, 4)) value = value << 8U | static_cast<unsigned char>(byte);
  return static_cast<std::int32_t>(value);
}

}  // namespace

std::int32_t now() {
  return static_cast<std::int32_t>(std::chrono::system_clock::to_time_t(std::chrono::system_clock::now()));
}

File::Transaction::Transaction(File& file, Access access) : sqlite_(&file.sql()) {
  if (access != Access::read && sqlite_->is_read_only()) {
    fail(ErrorCode::permission_denied, "{} is read-only", file.path().native());
  }
  sqlite_->run(access == Access::read ? "BEGIN" : access == Access::hold ? "BEGIN IMMEDIATE" : "BEGIN EXCLUSIVE");
  // A later build may have upgraded the file since it was opened.
  file.require_format(*sqlite_->number("PRAGMA application_id"), *sqlite_->number("PRAGMA user_version"));
}

void File::Transaction::commit() { sqlite_->run("COMMIT"); }

File::File(fs::path path, const sdk::Channel& channel) : given_path_(std::move(path)), channel_(channel) {
  follow_path();
}

void File::follow_path() {
  if (sqlite_ && !sqlite_->has_moved()) return;
  try {
    open();
  } catch (...) {
    sqlite_.reset();
    throw;
  }
}

void File::open() {
  std::error_code error;
  path_ = fs::weakly_canonical(given_path_, error);
  if (error) {
    fail(error == std::errc::permission_denied ? ErrorCode::permission_denied : ErrorCode::invalid_argument,
         "{} cannot be opened: {}", given_path_.native(), error.message());
  }
  require_usable_path();
  sqlite_.emplace(path_, channel_);
  // Any statement could replay a journal or start a log, so a foreign file is recognized by its header alone. The
  // header is all zeros if another process has just undone a creation that was interrupted.
  if (!is_empty()) {
    const std::string header = sql().peek(header_size);
    if (header.starts_with(magic)) {
      require_format(big_endian(header, application_id_offset), big_endian(header, user_version_offset));
    } else if (!is_empty() && !sql().peek(header_size).starts_with(magic)) {
      fail(ErrorCode::invalid_argument, "{} is not a Polyhive metastore, and was left as it is", path_.native());
    }
  }
  // EXTRA also syncs the removal of the journal, which is the commit.
  sql().run_script("PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA");
  if (sql().number("PRAGMA page_count") == 0) create();
}

void File::require_usable_path() const {
  using enum ErrorCode;
  if (path_.native().size() > max_path_bytes) {
    fail(limit_exceeded, "the path of a local metastore has at most {} bytes: {}", max_path_bytes, path_.native());
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (status.type() == fs::file_type::not_found) {
    fail(not_found, "there is no metastore at {}; check the path, or make one with a write such as CREATE DATABASE",
         path_.native());
  }
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    fail(invalid_argument, "{} is not a regular file; local: takes one, as in local:metastore.db", path_.native());
  }
}

void File::require_format(std::int64_t application, std::int64_t version) {
  if (application == application_id && version == format_version) return;
  sql().leave_untouched();
  if (application != application_id || version < format_version) {
    fail(ErrorCode::invalid_argument, "{} is a SQLite database but not a Polyhive metastore, and was left as it is",
         path_.native());
  }
  fail(ErrorCode::unsupported, "{} has format {}, and this Polyhive knows formats up to {}; use a newer Polyhive",
       path_.native(), version, format_version);
}

// SQLite itself takes a file of one byte for an empty one.
bool File::is_empty() const {
  std::error_code ignored;
  return fs::file_size(path_, ignored) == 0;
}

void File::create() {
  sql().run("BEGIN EXCLUSIVE");
  if (!is_empty()) return sql().roll_back();  // Another process was first.
  sql().run_script(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}", application_id, format_version, schema));
  const Catalog catalog{
      .name = default_catalog, .description = "The default catalog", .location = warehouse(), .create_time = now()};
  const Database database{.name = "default",
                          .description = "The default database",
                          .location = warehouse(),
                          .owner = "public",
                          .owner_type = PrincipalType::role,
                          .catalog = catalog.name,
                          .create_time = now()};
  sql().run("INSERT INTO catalogs VALUES (?, ?)", {catalog.name, pack(catalog)});
  sql().run("INSERT INTO databases (catalog, name, folder, definition) VALUES (?, ?, ?, ?)",
            {catalog.name, database.name, folder_of(database.location), pack(database)});
  sql().run("INSERT INTO roles VALUES ('admin', 'admin', ?1), ('public', 'public', ?1)", {now()});
  sql().run("COMMIT");
}

}  // namespace polyhive::local
