#include "host/server/security/digest.hpp"

#include "host/net/cyrus.hpp"
// It needs sasl.h first.
#include <sasl/saslplug.h>

#include <algorithm>
#include <charconv>
#include <climits>

#include "abi/base/text.hpp"
#include "host/base/base64.hpp"

namespace polyhive::server {
namespace {

namespace cyrus = net::cyrus;

constexpr const char* mechanism = "DIGEST-MD5";
constexpr const char* plugin_name = "polyhive";

/// The bits of RC4's key. The other ciphers are weaker, and Cyrus and Java disagree about DES.
constexpr sasl_ssf_t cipher_strength = 128;

/// Cyrus asks a plugin for passwords. The user's name is a token's identifier, and both are in Base64.
struct Question {
  const Tokens& tokens;
  std::string identifier{};
  std::optional<Error> failure{};
};

/// The question of the log-in that holds Cyrus's mutex.
Question* current_question = nullptr;

int find_password(void*, sasl_server_params_t* server, unsigned flags, const char* user, unsigned size) {
  if (current_question == nullptr) return SASL_NOUSER;
  if ((flags & SASL_AUXPROP_AUTHZID) != 0) return SASL_OK;
  Question& question = *current_question;
  try {
    question.identifier = from_base64({user, size}).value_or("");
    const std::string password = to_base64(question.tokens.password_of(question.identifier));
    return server->utils->prop_set(server->propctx, SASL_AUX_PASSWORD, password.c_str(),
                                   static_cast<int>(password.size()));
  } catch (...) {
    question.failure = current_error();
    return SASL_FAIL;
  }
}

int describe_plugin(const sasl_utils_t*, int, int* version, sasl_auxprop_plug_t** plugin, const char*) {
  static sasl_auxprop_plug_t ours{0, 0, nullptr, nullptr, find_password, const_cast<char*>(plugin_name), nullptr};
  *version = SASL_AUXPROP_PLUG_VERSION;
  *plugin = &ours;
  return SASL_OK;
}

/// Answers Cyrus's options, so that no file of the system can change where passwords come from.
int answer_option(void*, const char*, const char* option, const char** value, unsigned* size) {
  const std::string_view name = option;
  if (name == "auxprop_plugin") {
    *value = plugin_name;
  } else if (name == "mech_list") {
    *value = mechanism;
  } else if (name == "reauth_timeout") {
    *value = "0";
  } else {
    return SASL_FAIL;
  }
  if (size != nullptr) *size = static_cast<unsigned>(std::string_view(*value).size());
  return SASL_OK;
}

const sasl_callback_t callbacks[] = {
    cyrus::no_log(), cyrus::callback(SASL_CB_GETOPT, answer_option), {SASL_CB_LIST_END, nullptr, nullptr}};

void check_start(int status, const cyrus::SaslConnection& connection) {
  if (status == SASL_OK || status == SASL_CONTINUE) return;
  fail(ErrorCode::unsupported, "the daemon cannot check delegation tokens: {}", cyrus::reason_of(status, connection));
}

struct Started {
  cyrus::SaslConnection connection;
  std::string challenge;
};

Started start(std::size_t max_request_bytes) {
  const std::scoped_lock lock(cyrus::mutex);
  sasl_conn_t* created = nullptr;
  // Hive's clients give the service and the server these names.
  check_start(sasl_server_new("null", "default", nullptr, nullptr, nullptr, callbacks, SASL_SUCCESS_DATA, &created),
              {});
  cyrus::SaslConnection connection(created);
  sasl_security_properties_t properties{};
  properties.max_ssf = cipher_strength;
  // Java sends a request in one frame, whatever was announced.
  properties.maxbufsize = static_cast<unsigned>(std::min<std::size_t>(max_request_bytes, INT_MAX - 4) + 4);
  check_start(sasl_setprop(created, SASL_SEC_PROPS, &properties), connection);
  const char* challenge = nullptr;
  unsigned size = 0;
  check_start(sasl_server_start(created, mechanism, nullptr, 0, &challenge, &size), connection);
  return {std::move(connection), {challenge, size}};
}

/// Cyrus can offer only a range of strengths, and would announce a size that its own client refuses. So the offer is
/// ours, around its nonce, and what the client takes is checked afterwards.
std::string offer(std::string_view challenge, const std::vector<Protection>& levels) {
  const std::size_t nonce = challenge.find("nonce=\"");
  Names names;
  for (const Protection level : levels) names.emplace_back(cyrus::name_of(level));
  return fmt::format(R"({},realm="default",qop="{}",{}maxbuf={},charset=utf-8,algorithm=md5-sess)",
                     challenge.substr(nonce, challenge.find(',', nonce) - nonce), join(names, ","),
                     std::ranges::count(levels, Protection::privacy) > 0 ? R"(cipher="rc4",)" : "",
                     net::largest_sasl_frame);
}

/// Polyhive's client announces a larger frame than Cyrus allows, since Java sends such. The digest does not cover it.
std::string with_allowed_frame(std::string response) {
  constexpr std::string_view key = ",maxbuf=";
  const std::size_t found = response.find(key);
  if (found == std::string::npos) return response;
  const char* digits = response.data() + found + key.size();
  std::size_t size = 0;
  const char* end = std::from_chars(digits, response.data() + response.size(), size).ptr;
  if (size <= net::largest_sasl_frame) return response;
  return response.replace(found + key.size(), static_cast<std::size_t>(end - digits),
                          std::to_string(net::largest_sasl_frame));
}

Protection level_of(const cyrus::SaslConnection& connection) {
  const void* property = nullptr;
  check_start(sasl_getprop(connection.get(), SASL_SSF, &property), connection);
  const sasl_ssf_t strength = *static_cast<const sasl_ssf_t*>(property);
  if (strength == cipher_strength) return Protection::privacy;
  if (strength > 1) fail(ErrorCode::unauthenticated, "the client chose a cipher that it was not offered");
  return strength == 1 ? Protection::integrity : Protection::authentication;
}

/// Returns the server's own proof.
std::string check_response(const cyrus::SaslConnection& connection, const std::string& response, Question& question) {
  const std::scoped_lock lock(cyrus::mutex);
  const char* proof = nullptr;
  unsigned size = 0;
  current_question = &question;
  const int status =
      sasl_server_step(connection.get(), response.c_str(), static_cast<unsigned>(response.size()), &proof, &size);
  current_question = nullptr;
  if (question.failure) throw Failure(*question.failure);
  if (status == SASL_BADAUTH) Tokens::refuse_forgery();
  if (status != SASL_OK) {
    // Cyrus's details may repeat what the client has sent.
    fail(ErrorCode::unauthenticated, "the log-in with a delegation token failed: {}", cyrus::reason_of(status, {}));
  }
  return {proof, size};
}

}  // namespace

void prepare_digest() {
  static const int status = [] {
    const std::scoped_lock lock(cyrus::mutex);
    cyrus::find_bundled_plugin();
    const int started = sasl_server_init(callbacks, plugin_name);
    return started == SASL_OK ? sasl_auxprop_add_plugin(plugin_name, describe_plugin) : started;
  }();
  check_start(status, {});
  start(net::largest_sasl_frame);
}

LogIn accept_token(Dialogue& dialogue, const Tokens& tokens, const std::vector<Protection>& levels,
                   std::size_t max_request_bytes) {
  dialogue.response();  // Empty, or an attempt to resume, which is answered with a new challenge too.
  auto [connection, challenge] = start(max_request_bytes);
  Question question{tokens};
  std::string proof = check_response(connection, with_allowed_frame(dialogue.ask(offer(challenge, levels))), question);
  const net::TokenIdentifier token = Tokens::in_force(question.identifier);
  const Protection level = level_of(connection);
  check_protection({level}, levels);
  const std::string& principal = token.real_user.empty() ? token.owner : token.real_user;
  return {{.user = token.owner, .proof = Proof::token, .principal = principal},
          level == Protection::authentication ? nullptr : cyrus::seal_of(std::move(connection)),
          std::move(proof)};
}

}  // namespace polyhive::server
