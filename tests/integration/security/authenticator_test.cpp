// The daemon's authenticator by itself: its options, its rules, and what it makes of a client's first bytes.
#include "host/server/security/authenticator.hpp"

#include <sys/socket.h>

#include "abi/base/text.hpp"
#include "host/base/attempt.hpp"
#include "host/base/machine.hpp"
#include "host/net/sasl.hpp"
#include "host/net/socket.hpp"
#include "host/net/token_format.hpp"
#include "tests/integration/security/support.hpp"
#include "tests/support/shell.hpp"

namespace polyhive::test {
namespace {

using enum ErrorCode;
using namespace std::string_literals;
using polyhive::server::Authenticator;
using polyhive::server::AuthenticatorOptions;
using polyhive::server::Caller;
using polyhive::server::Proof;

AuthenticatorOptions kerberos_options() {
  return {.authentication = Authentication::kerberos,
          .keytab = file("hive.keytab"),
          .trusted_realms = {"FRIEND.TEST"},
          .auth_to_local = "RULE:[1:$1@$0](bob@.*)s/@.*// DEFAULT",
          .proxy_users = {"hive/*", "hue", "oozie/a@POLYHIVE.TEST"},
          .token_secret = {std::string(32, 's')}};
}

Caller with_ticket(const std::string& name) {
  return {name.substr(0, name.find('/')), {"own"}, Proof::kerberos, name + "@POLYHIVE.TEST"};
}

Caller holding_token(const std::string& user) { return {user, {"own"}, Proof::token, user}; }

/// A client that sends all it has to say at once.
class Visit {
 public:
  Visit(const AuthenticatorOptions& options, std::string_view bytes) {
    std::array<int, 2> ends{};
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()) == 0);
    client_ = net::over_socket(Descriptor(ends[0]));
    client_->send(bytes, io_);
    admitted = attempt([&] { return Authenticator(options).admit(net::over_socket(Descriptor(ends[1])), 100, io_); });
  }

  Result<std::string> request(std::size_t size) {
    REQUIRE(report(admitted) == "ok");
    return attempt([&] { return admitted->stream->receive_exactly(size, io_); });
  }

  /// All that a client that was refused has been told.
  std::string answer() {
    std::string bytes;
    while (succeeds_unless(unavailable, [&] { bytes += client_->receive_exactly(1, io_); })) continue;
    return bytes;
  }

  Result<Authenticator::Admitted> admitted = Error();

 private:
  Counters counters_;
  net::Io io_{{30s, std::nullopt}, &counters_};
  std::unique_ptr<net::Stream> client_;
};

std::string framed(const std::string& bytes) { return net::encode_size(bytes.size()) + bytes; }

std::string sasl(std::string_view mechanism, const std::string& response = "") {
  return net::sasl_greeting(mechanism) + '\x05' + framed(response);
}

const std::string binary_call = "\x80\x01\x00\x01\x00\x00\x00\x01x"s;
const std::string compact_call = "\x82\x21\x00\x01x\x00"s;

TEST_CASE("An open gate tells plain Thrift, frames and SASL PLAIN apart") {
  const std::string call = GENERATE(binary_call, compact_call);
  for (const std::string& bytes : {call, framed(call)}) {
    Visit visit({}, bytes);
    CHECK(ok(visit.request(call.size())) == call);
    CHECK(visit.admitted->caller.proof == Proof::none);
  }
  const std::string user = process_user();
  Visit visit({}, sasl("PLAIN", '\0' + user + "\0anything"s) + framed(call));
  CHECK(ok(visit.request(call.size())) == call);
  const Caller& caller = visit.admitted->caller;
  CHECK((caller.user == user && caller.proof == Proof::password));
  CHECK(join(caller.groups, " ") == shell("id -Gn \"$(id -un)\""));
}

TEST_CASE("A frame over the limit is refused by its size, even one that starts as SASL does") {
  const std::size_t size = GENERATE(std::size_t{101}, std::size_t{1} << 24U);
  CHECK_THAT(report(Visit({}, net::encode_size(size) + binary_call).request(1)),
             Fails(limit_exceeded, "max_request_bytes"));
}

TEST_CASE("A client that speaks what the gate does not want is refused, and the cause is named") {
  const AuthenticatorOptions tls{.tls = {.certificate = file("server.pem"), .key = file("server.key")}};
  AuthenticatorOptions no_tokens = kerberos_options();
  no_tokens.token_secret = {};
  struct Case {
    AuthenticatorOptions options;
    std::string bytes;
    ErrorCode code;
    std::string cause;
    std::string told;
  };
  for (const Case& each : std::vector<Case>{
           {{}, "\x16\x03\x01\x02\x00"s, protocol_error, "client uses TLS", ""},
           {{}, "POST /metastore HTTP/1.1\r\n", protocol_error, "HTTP", ""},
           {{}, sasl("GSSAPI"), unauthenticated, "has no Kerberos", "Unsupported mechanism"},
           {{}, sasl("PLAIN", "hunter2"), protocol_error, "malformed", "malformed"},
           {{}, sasl("PLAIN", "\0a\nb\0hunter2"s), invalid_argument, "control character", "control character"},
           {{}, "\x01\x7F\x00\x00\x00"s, protocol_error, "neither Thrift nor SASL", ""},
           {tls, binary_call, protocol_error, "daemon uses TLS", "\x15\x03"},
           {kerberos_options(), binary_call, unauthenticated, "client has no SASL", "sasl.enabled"},
           {kerberos_options(), framed(binary_call), unauthenticated, "client has no SASL", "sasl.enabled"},
           {kerberos_options(), sasl("PLAIN", "\0a\0hunter2"s), unauthenticated, "wants Kerberos",
            "Unsupported mechanism"},
           {kerberos_options(), sasl("GSSAPI", "no ticket"), unauthenticated, "ticket is not accepted", "not accepted"},
           {kerberos_options(), sasl("GSSAPI"), unauthenticated, "ticket is not accepted", "not accepted"},
           {kerberos_options(), sasl("DIGEST-MD5") + '\x02' + framed("no digest"), unauthenticated, "token", "token"},
           {no_tokens, sasl("DIGEST-MD5"), unauthenticated, "token_secret", "Unsupported mechanism"}}) {
    Visit visit(each.options, each.bytes);
    REQUIRE_THAT(report(visit.admitted), Fails(each.code, each.cause) && !Catch::Contains("hunter2"));
    CHECK_THAT(visit.answer(), Catch::Contains(each.told));
  }
}

TEST_CASE("A gate refuses options that cannot work, or would go unused") {
  AuthenticatorOptions options = kerberos_options();
  std::string cause;
  SECTION("no keytab") { options.keytab = "", cause = "needs server.security.keytab"; }
  SECTION("a missing keytab") { options.keytab = file("no.keytab"), cause = "no.keytab: No such file"; }
  SECTION("a keytab out of reach") { options.keytab = file("ca.pem/k"), cause = "Not a directory"; }
  SECTION("another's keytab") { options.principal = "bob", cause = "bob@POLYHIVE.TEST"; }
  SECTION("a short secret") { options.token_secret = {std::string(31, 's') + "  "}, cause = "32 bytes"; }
  SECTION("a keytab without Kerberos") { options.authentication = Authentication::none, cause = "set to kerberos"; }
  SECTION("a client's kind") { options.authentication = Authentication::token, cause = "none or kerberos"; }
  SECTION("a pattern") { options.proxy_users = {"*"}, cause = "every user"; }
  SECTION("a broken rule") { options.auth_to_local = "RULE:[1:$1", cause = "auth_to_local"; }
  SECTION("privacy from nothing") { options = {.protection = {Protection::privacy}}, cause = "use TLS"; }
  SECTION("a trust store alone") { options.tls.trust_store = file("ca.pem"), cause = "server.tls.certificate"; }
  SECTION("another's key") {
    options.tls = {.certificate = file("server.pem"), .key = file("client.key")}, cause = "[server.tls]";
  }
  CHECK_THAT(report(attempt([&] { const Authenticator authenticator(options); })), Fails(invalid_argument, cause));
}

TEST_CASE("set_ugi is believed without authentication, and after a log-in only from a proxy user with a ticket") {
  const Authenticator authenticator(kerberos_options());
  const auto acting = [&](Caller caller, const std::string& user, const Names& groups = {"admin"}) {
    const Result<void> result = attempt([&] { authenticator.act_as(caller, user, groups); });
    return result ? caller.user + " in " + join(caller.groups, ",") : report(result);
  };
  CHECK(acting({}, "bob") == "bob in admin");
  CHECK(acting({.user = "alice", .proof = Proof::password}, "bob") == "bob in admin");
  CHECK(acting(with_ticket("alice"), "alice@POLYHIVE.TEST") == "alice in own");
  CHECK(acting(holding_token("alice"), "alice") == "alice in own");
  CHECK(acting(with_ticket("hive/any"), "bob@FRIEND.TEST") == "bob in admin");
  CHECK(acting(with_ticket("oozie/a"), "no-such-user", {}) == "no-such-user in ");
  CHECK(acting(with_ticket("hue"), "bob") == "bob in admin");
  const Caller of_another_realm{"hue", {}, Proof::kerberos, "hue@FRIEND.TEST"};
  for (const Caller& caller : {with_ticket("alice"), with_ticket("oozie/b"), with_ticket("hue/laptop"),
                               with_ticket("hive"), of_another_realm, holding_token("hue")}) {
    CHECK_THAT(acting(caller, "bob"), Fails(permission_denied, "cannot act as bob"));
  }
  CHECK_THAT(acting(with_ticket("hue"), "alice@FRIEND.TEST"), Fails(permission_denied, "auth_to_local"));
  CHECK_THAT(acting(with_ticket("hue"), "bob@OTHER.TEST"), Fails(permission_denied, "trusted_realms"));
  CHECK_THAT(acting(with_ticket("hue"), "bob\\@x@POLYHIVE.TEST"), Fails(permission_denied, "no short name"));
  CHECK_THAT(acting({}, ""), Fails(invalid_argument, "empty"));
  CHECK_THAT(acting({}, "a\0b"s), Fails(invalid_argument, "control character"));
  CHECK_THAT(acting({}, "bob", {"a\nb"}), Fails(invalid_argument, "a group", "control character"));
  CHECK_THAT(acting({}, std::string(201, 'a')), Fails(invalid_argument, "200 bytes"));
}

TEST_CASE("A token takes a ticket, only its renewer renews it, and cancelling says that it cannot") {
  const Authenticator authenticator(kerberos_options());
  const auto issuing = [&](const Caller& caller, const std::string& owner) {
    return attempt([&] { return authenticator.issue_token(caller, owner, "yarn/_HOST@POLYHIVE.TEST"); });
  };
  CHECK_THAT(report(issuing(holding_token("alice"), "alice")), Fails(permission_denied, "Kerberos"));
  CHECK_THAT(report(issuing({.user = "alice"}, "alice")), Fails(permission_denied, "Kerberos"));
  CHECK_THAT(report(issuing(with_ticket("bob"), "alice")), Fails(permission_denied, "proxy_users"));
  CHECK_THAT(report(issuing(with_ticket("alice"), "alice@OTHER.TEST")), Fails(permission_denied, "trusted_realms"));
  CHECK(ok(issuing(with_ticket("alice"), "")) != ok(issuing(with_ticket("alice"), "")));

  const std::string text = ok(issuing(with_ticket("hive/localhost"), "alice@POLYHIVE.TEST"));
  net::Token token = net::Token::parse(text);
  auto identifier = net::TokenIdentifier::parse(token.identifier).value_or(net::TokenIdentifier());
  CHECK(Names{identifier.owner, identifier.renewer, identifier.real_user} ==
        Names{"alice", "yarn", "hive/localhost@POLYHIVE.TEST"});
  CHECK(authenticator.renew_token(with_ticket("yarn/rm"), text) == identifier.issued + 7 * 24h / 1ms);

  const auto renewing = [&](const std::string& user, const std::string& given) {
    return report(attempt([&] { return authenticator.renew_token(with_ticket(user), given); }));
  };
  const auto cancelling = [&](const std::string& user) {
    return report(attempt([&] { authenticator.cancel_token(with_ticket(user), text); }));
  };
  CHECK_THAT(renewing("alice", text), Fails(permission_denied, "renewer is yarn"));
  CHECK_THAT(cancelling("bob"), Fails(permission_denied, "neither"));
  CHECK_THAT(cancelling("alice"), Fails(unsupported, "works until 2", " UTC"));
  ++identifier.end;
  token.identifier = identifier.bytes();
  CHECK_THAT(renewing("yarn", token.text()), Fails(unauthenticated, "damaged"));
  CHECK_THAT(renewing("yarn", text.substr(0, 40)), Fails(invalid_argument, "not a delegation token"));
}

}  // namespace
}  // namespace polyhive::test
