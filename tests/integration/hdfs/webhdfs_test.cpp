#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include "abi/base/text.hpp"
#include "tests/integration/hdfs/cluster.hpp"
#include "tests/integration/hdfs/storages.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/fake/forwarder.hpp"
#include "tests/support/shell.hpp"

namespace polyhive::test {
namespace {

using enum ErrorCode;
using namespace std::chrono_literals;

std::multiset<std::string> names_of(const std::vector<FileInfo>& files) {
  std::multiset<std::string> names;
  for (const FileInfo& file : files) names.insert(file.name);
  return names;
}

struct Hdfs : HdfsFolder {
  std::unique_ptr<Storage> storage = at(url);
};

TEST_CASE_METHOD(Hdfs, "Names keep every character through each operation") {
  const std::string name = GENERATE("a%2Fb", "100%", "a b+c=d", "ø☃𝄞", "a;b?c#d&e", "{a}[b]*\\", "\"<a>'", "%2541");
  INFO(name);
  write("plain/file", "abc");
  ok(storage->make_folder(path(name), {}));
  ok(storage->move(path("plain/file"), path(name + "/" + name)));
  CHECK(names_of(ok(storage->list(path("")))) == std::multiset<std::string>{name, "plain"});
  CHECK(names_of(ok(storage->list(path(name)))) == std::multiset{name});
  const FileInfo file = ok(storage->status(path(name + "/" + name)));
  CHECK(std::tuple(file.name, file.is_folder, file.size, *file.permissions) == std::tuple(name, false, 3, 0644));
  CHECK(access(name + "/" + name) == "alice 644");
  ok(storage->move(path(name + "/" + name), path("plain/back")));
  ok(storage->remove(path(name), false));
  CHECK(files("") == Contents{{"plain/back", "abc"}});
}

TEST_CASE_METHOD(Hdfs, "A move never replaces what is in its way, nor goes into it") {
  write("full/file", "1");
  write("first", "2");
  ok(storage->make_folder(path("empty"), {}));
  // From then on the name node alone decides.
  if (GENERATE(false, true)) {
    ok(storage->move(path("first"), path("away")));
    ok(storage->move(path("away"), path("first")));
  }
  for (const auto& [from, to] :
       {std::pair{"first", "empty"}, {"full", "empty"}, {"empty", "full"}, {"first", "full/file"}}) {
    CHECK_THAT(report(storage->move(path(from), path(to))), Fails(already_exists, to));
  }
  CHECK_THAT(report(storage->move(path("missing"), path("new"))), Fails(not_found, "missing"));
  CHECK_THAT(report(storage->move(path("first"), path("missing/new"))), Fails(not_found, "missing"));
  CHECK(files("") == Contents{{"first", "2"}, {"full/file", "1"}});
}

TEST_CASE_METHOD(Hdfs, "A folder of more names than HDFS lists at a time is listed whole") {
  std::multiset<std::string> names;
  for (int index = 0; index < 35; ++index) {
    ok(storage->make_folder(path(*names.insert("a%2F+ &ø=" + std::to_string(index))), {}));
  }
  const std::vector<FileInfo> listed = ok(storage->list(path("")));
  CHECK(names_of(listed) == names);
  CHECK(std::ranges::all_of(listed, &FileInfo::is_folder));
  CHECK(ok(storage->list(path(*names.begin()))).empty());
}

TEST_CASE_METHOD(Hdfs, "A new folder gets its permissions, and one that exists keeps its own") {
  ok(storage->make_folder(path("a/b"), 02770));
  ok(storage->make_folder(path("a/b"), 0700));
  CHECK(access("a/b") == "alice 770");
}

TEST_CASE_METHOD(Hdfs, "What HDFS refuses has the code of its cause") {
  write("full/file", "1");
  CHECK_THAT(report(storage->status(path("missing"))), Fails(not_found, "missing"));
  CHECK_THAT(report(storage->list(path("missing"))), Fails(not_found, "missing"));
  CHECK_THAT(report(storage->remove(path("missing"), true)), Fails(not_found, "missing"));
  CHECK_THAT(report(storage->list(path("full/file"))), Fails(invalid_argument, "not a folder"));
  CHECK_THAT(report(storage->remove(path("full"), false)), Fails(conflict, "full"));
  CHECK_THAT(report(storage->make_folder(path("full/file"), {})), Fails(already_exists));
  CHECK_THAT(report(storage->make_folder(path("full/file/inner"), {})), Fails(invalid_argument));
  CHECK_THAT(report(storage->status(path("full/file/inner"))), Fails(invalid_argument));
  CHECK_THAT(report(storage->make_folder(path("a:b"), {})), Fails(invalid_argument));
  CHECK_THAT(report(storage->make_folder(path("\xff"), {})), Fails(invalid_argument, "UTF-8"));
  CHECK_THAT(report(storage->make_folder(path(std::string(300, 'a')), {})), Fails(limit_exceeded));
  CHECK_THAT(report(at(url, "bob")->remove(path("full"), true)), Fails(permission_denied, "bob"));
  CHECK_THAT(report(at(url, "bob")->remove(path("missing"), true)), Fails(not_found));
  CHECK_THAT(report(at(url + "/elsewhere")->status(path("full"))), Fails(protocol_error, "webhdfs.url"));
  CHECK(files("") == Contents{{"full/file", "1"}});
  ok(storage->remove(path("full"), true));
  CHECK(ok(storage->list(path(""))).empty());
}

TEST_CASE_METHOD(Hdfs, "Name nodes that are down or on standby are passed over") {
  const fake::ClosedPort closed;
  const fake::Forwarder standby(given("HDFS_STANDBY"));
  const std::string others = "http" + closed.uri().substr(closed.uri().find(':')) + " , " + standby.uri();
  const auto patient = at(others + ",\n" + url + "/");
  ok(patient->make_folder(path("made"), {}));
  CHECK(ok(patient->status(path("made"))).is_folder);
  CHECK(standby.count("op=") == 1);
  CHECK(ok(at(others + "," + url)->list(path(""))).size() == 1);
  CHECK_THAT(report(at(others)->remove(path("made"), true)), Fails(unavailable, "refused", "standby"));
}

TEST_CASE_METHOD(Hdfs, "A change whose reply is lost is not sent again, and a read is") {
  write("old", "1");
  fake::Forwarder forwarder(url);
  const auto damage = GENERATE(fake::Damage::cut, fake::Damage::stall);
  const auto lossy = open({{"webhdfs.url", forwarder.uri() + "," + forwarder.uri()}}, "alice", 4s);
  forwarder.arm({.request_holds = "op=RENAME", .damage = damage});
  CHECK_THAT(report(lossy->move(path("old"), path("new"))), Fails(outcome_unknown, "RENAME"));
  CHECK(forwarder.count("op=RENAME") == 1);
  CHECK(files("") == Contents{{"new", "1"}});

  forwarder.arm({.request_holds = "op=GETFILESTATUS", .damage = damage});
  CHECK(ok(lossy->status(path("new"))).size == 1);
  CHECK(forwarder.has_struck());
}

TEST_CASE("A change that is answered with nonsense has an unknown outcome") {
  using Reply = std::pair<int, std::string>;
  Reply reply =
      GENERATE(Reply{504, "<html>"}, Reply{200, "<html>"}, Reply{200, "[1]"}, Reply{200, std::string(100'000, '[')},
               Reply{403, R"({"RemoteException":{"exception":"SocketTimeoutException"}})"});
  const fake::Listener server = gateway([&](const std::string&) { return reply; });
  const auto storage = at(server.uri("http"));
  CHECK_THAT(report(storage->remove("/a", true)), Fails(outcome_unknown));
  CHECK_THAT(report(storage->status("/a")), Fails(reply.first == 200 ? protocol_error : server_error));
}

TEST_CASE("A file's length is refused unless it is a whole number of 64 bits") {
  const std::string length = GENERATE("1.5", "1e109", "9223372036854775808");
  const fake::Listener server = gateway([&](const std::string&) {
    return std::pair(200, R"({"FileStatus":{"pathSuffix":"","type":"FILE","length":)" + length + "}}");
  });
  CHECK_THAT(report(at(server.uri("http"))->status("/a")), Fails(protocol_error, "not a whole number"));
}

TEST_CASE("A server that ignores the options of RENAME is not asked to move into a folder") {
  std::atomic<int> renames = 0;
  const fake::Listener server = gateway([&](const std::string& request) -> std::pair<int, std::string> {
    const auto has = [&](const char* text) { return request.find(text) != std::string::npos; };
    const std::string folder = R"({"pathSuffix":"taken","type":"DIRECTORY","length":0})";
    if (has("/taken?op=GETFILESTATUS")) return {200, R"({"FileStatus":)" + folder + "}"};
    if (has("op=GETFILESTATUS")) return {404, R"({"RemoteException":{"exception":"FileNotFoundException"}})"};
    ++renames;
    return {200, has("/missing?") ? R"({"boolean":false})" : R"({"boolean":true})"};
  });
  const auto storage = at(server.uri("http"));
  ok(storage->move("/a", "/free"));
  CHECK_THAT(report(storage->move("/a", "/taken")), Fails(already_exists));
  CHECK_THAT(report(storage->move("/missing", "/free")), Fails(not_found));
  CHECK(renames == 2);
}

TEST_CASE("A user and a path stay within their places in the URL") {
  std::promise<std::string> request;
  const fake::Listener server = gateway([&](const std::string& received) {
    request.set_value(received);
    return std::pair(200, R"({"boolean":true})");
  });
  ok(at(server.uri("http"), "eve&doas=root\r\nX: y")->remove("/a b?op=X#\r\n", false));
  CHECK_THAT(request.get_future().get(),
             Catch::StartsWith("DELETE /webhdfs/v1/a%20b%3Fop%3DX%23%0D%0A?op=DELETE&recursive=false"
                               "&user.name=eve%26doas%3Droot%0D%0AX%3A%20y HTTP/1.1\r\n"));
}

/// More than the buffers of two sockets hold.
struct LargeFile {
  static constexpr std::int64_t size = (std::int64_t{40} << 20U) + 1;
  const std::string path =
      std::filesystem::temp_directory_path() / ("polyhive-upload-" + std::to_string(std::random_device()()));

  LargeFile() {
    std::ofstream(path) << "start";
    std::filesystem::resize_file(path, size);
  }
  LargeFile(const LargeFile&) = delete;
  LargeFile& operator=(const LargeFile&) = delete;
  ~LargeFile() { std::filesystem::remove(path); }
};

/// Redirects an upload to itself, as HttpFS does.
class HttpFs {
 public:
  enum Conduct { stores, forgets, refuses_early };

  explicit HttpFs(Conduct conduct) : conduct_(conduct) {}

  /// By the name that the principal has.
  std::string url() const { return "http://localhost" + listener_.uri().substr(listener_.uri().rfind(':')); }

  /// Of each request, without the body.
  Names heads() const {
    const std::scoped_lock lock(mutex_);
    return heads_;
  }

 private:
  void serve(const fake::Socket& socket) {
    std::string received;
    while (!contains(received, "\r\n\r\n")) received += socket.receive();
    const std::string head = received.substr(0, received.find("\r\n\r\n") + 4);
    {
      const std::scoped_lock lock(mutex_);
      heads_.push_back(head);
    }
    const auto answer = [&](int status, const std::string& body, const std::string& header = "") {
      socket.send(fmt::format("HTTP/1.1 {} X\r\n{}Connection: close\r\nContent-Length: {}\r\n\r\n{}", status, header,
                              body.size(), body));
    };
    if (contains(head, "op=GETFILESTATUS")) {
      return answer(200,
                    fmt::format(R"({{"FileStatus":{{"pathSuffix":"","type":"FILE","length":{}}}}})", stored_.load()));
    }
    if (!contains(head, "data=true")) {
      return answer(307, "", fmt::format("Location: {}{}&data=true\r\n", url(), split(head, ' ')[1]));
    }
    if (conduct_ == refuses_early) {
      answer(403, R"({"RemoteException":{"exception":"DSQuotaExceededException","message":"no room"}})");
      const fake::Socket unconnected(::socket(AF_INET, SOCK_STREAM, 0));
      return void(dup2(unconnected.get(), socket.get()));  // Only closing a socket resets its connection.
    }
    const std::size_t size = std::stoul(head.substr(head.find("Content-Length:") + 15));
    for (std::size_t taken = received.size() - head.size(); taken < size;) taken += socket.receive().size();
    if (conduct_ == stores) stored_ = size;
    answer(201, "");
  }

  Conduct conduct_;
  mutable std::mutex mutex_;
  Names heads_;
  std::atomic<std::size_t> stored_ = 0;
  fake::Listener listener_{std::bind_front(&HttpFs::serve, this)};
};

TEST_CASE("An upload follows a redirect, overwrites nothing, and needs no append") {
  const HttpFs server(HttpFs::stores);
  ok(at(server.url())->upload(LargeFile().path, "/a"));
  const Names heads = server.heads();
  REQUIRE(heads.size() == 3);
  CHECK_THAT(heads[1], Catch::StartsWith("PUT /webhdfs/v1/a?op=CREATE") && Catch::Contains("overwrite=false") &&
                           Catch::Contains("Content-Type: application/octet-stream\r\n") &&
                           Catch::Contains(fmt::format("Content-Length: {}\r\n", LargeFile::size)));
}

TEST_CASE("An upload that is accepted and not stored has failed") {
  CHECK_THAT(report(at(HttpFs(HttpFs::forgets).url())->upload(LargeFile().path, "/a")),
             Fails(server_error, "does not have them"));
}

TEST_CASE("An upload that is refused half-way has the server's reason") {
  CHECK_THAT(report(at(HttpFs(HttpFs::refuses_early).url())->upload(LargeFile().path, "/a")),
             Fails(limit_exceeded, "no room"));
}

TEST_CASE("With Kerberos an upload to HttpFS logs in afresh for its data") {
  const HttpFs server(HttpFs::stores);
  ok(open({{"webhdfs.url", server.url()},
           {"webhdfs.authentication", "kerberos"},
           {"webhdfs.keytab", given("SECURED") + "/alice.keytab"}})
         ->upload(LargeFile().path, "/a"));
  std::set<std::string> tokens;
  for (const std::string& head : server.heads()) {
    const std::size_t start = head.find("Authorization: Negotiate ");
    REQUIRE(start != std::string::npos);
    tokens.insert(head.substr(start, head.find('\r', start) - start));
  }
  CHECK(tokens.size() == 3);
}

TEST_CASE("A data node's refusal of a large upload has the code of its cause, with TLS too") {
  const auto cluster = GENERATE(HdfsFolder::simple, HdfsFolder::secured);
  const HdfsFolder folder(cluster);
  folder.write("taken", "1");
  const auto upload = [&](const std::string& user, const std::string& name) {
    Parameters settings{{"webhdfs.url", folder.url}};
    if (cluster == HdfsFolder::secured) {
      settings.insert({{"webhdfs.authentication", "kerberos"},
                       {"webhdfs.keytab", given("SECURED") + '/' + user + ".keytab"},
                       {"webhdfs.trust_store", given("SECURED") + "/ca.pem"}});
    }
    return report(open(settings, user)->upload(LargeFile().path, folder.path(name)));
  };
  CHECK_THAT(upload("bob", "new"), Fails(permission_denied, "bob"));
  CHECK_THAT(upload("alice", "taken"), Fails(already_exists, "taken"));
  CHECK(folder.files("") == Contents{{"taken", "1"}});
}

TEST_CASE("With Kerberos the principal acts for itself, or for a user whom HDFS lets it stand for") {
  const HdfsFolder folder(HdfsFolder::secured);
  const std::string files = given("SECURED") + '/';
  const auto with = [&](Parameters settings, const std::string& user) {
    settings.insert({{"webhdfs.url", folder.url},
                     {"webhdfs.authentication", "kerberos"},
                     {"webhdfs.trust_store", files + "ca.pem"}});
    return open(settings, user);
  };
  const auto make = [&](const std::string& keytab, const std::string& user, const std::string& name,
                        Parameters more = {}) {
    more["webhdfs.keytab"] = files + keytab + ".keytab";
    return report(with(more, user)->make_folder(folder.path(name), {}));
  };
  CHECK(make("alice", "alice", "own") == "ok");
  CHECK(make("hive", "alice", "proxied") == "ok");
  CHECK(folder.access("own") == "alice 755");
  CHECK(folder.access("proxied") == "alice 755");
  CHECK_THAT(make("bob", "bob", "no"), Fails(permission_denied, "bob"));
  CHECK_THAT(make("hive", "bob", "no"), Fails(permission_denied, "bob"));
  CHECK_THAT(make("bob", "alice", "no"), Fails(permission_denied, "impersonate"));
  CHECK_THAT(make("absent", "alice", "no"), Fails(unauthenticated, "absent.keytab"));
  CHECK_THAT(make("alice", "alice", "no", {{"webhdfs.service_principal", "other/_HOST"}}),
             Fails(unauthenticated, "other/localhost", "webhdfs.service_principal"));
  CHECK_THAT(make("alice", "alice", "no", {{"webhdfs.authentication", "simple"}}), Fails(unauthenticated, "kerberos"));
  CHECK_THAT(make("alice", "alice", "no", {{"webhdfs.trust_store", files + "other-ca.pem"}}),
             Fails(unauthenticated, "certificate"));

  shell(R"(cd "$POLYHIVE_TEST_SECURED" && ./kinit -c bob.ccache -kt bob.keytab bob)");
  CHECK(names_of(ok(with({{"webhdfs.ticket_cache", files + "bob.ccache"}}, "bob")->list(folder.path("")))) ==
        std::multiset<std::string>{"own", "proxied"});
}

}  // namespace
}  // namespace polyhive::test
