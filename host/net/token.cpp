#include "host/net/token.hpp"

#include <algorithm>
#include <climits>

#include "abi/base/text.hpp"
#include "host/base/base64.hpp"
#include "host/net/background.hpp"
#include "host/net/cyrus.hpp"

namespace polyhive::net {
namespace {

const sasl_callback_t callbacks[] = {cyrus::no_log(),
                                     {SASL_CB_USER, nullptr, nullptr},
                                     {SASL_CB_AUTHNAME, nullptr, nullptr},
                                     {SASL_CB_PASS, nullptr, nullptr},
                                     {SASL_CB_GETREALM, nullptr, nullptr},
                                     {SASL_CB_LIST_END, nullptr, nullptr}};

std::vector<Protection> offered_levels(std::string_view challenge) {
  constexpr std::string_view key = "qop=\"";
  const std::size_t start = challenge.find(key);
  if (start == std::string_view::npos) return {Protection::authentication};
  challenge.remove_prefix(start + key.size());
  std::vector<Protection> levels;
  for (const std::string_view level : split(challenge.substr(0, challenge.find('"')), ',')) {
    for (const Protection known : SecurityOptions().protection) {
      if (trim(level) == cyrus::name_of(known)) levels.push_back(known);
    }
  }
  return levels;
}

class Digest final : public Mechanism {
 public:
  /// It may block, because Cyrus looks up this machine's name. Hive's servers use no host name in this mechanism.
  Digest(const Token& token, std::vector<Protection> accepted, std::size_t max_reply_bytes)
      : accepted_(std::move(accepted)),
        max_reply_bytes_(max_reply_bytes),
        owner_(token.owner),
        name_(to_base64(token.identifier)),
        password_(to_base64(token.password)) {
    static const int initialised = [] {
      cyrus::find_bundled_plugin();
      return sasl_client_init(nullptr);
    }();
    check(initialised);
    sasl_conn_t* connection = nullptr;
    check(sasl_client_new("null", "default", nullptr, nullptr, callbacks, 0, &connection));
    connection_.reset(connection);
  }

  std::string_view name() const override { return "DIGEST-MD5"; }

  std::string respond(std::string_view challenge) override {
    if (++challenges_ == 1) return {};
    const std::scoped_lock lock(cyrus::mutex);
    if (challenges_ == 2) start(challenge);
    const char* response = nullptr;
    unsigned size = 0;
    complete_ = run([&](sasl_interact_t** questions) {
      return sasl_client_step(connection_.get(), challenge.data(), static_cast<unsigned>(challenge.size()), questions,
                              &response, &size);
    });
    return size > 0 ? std::string(response, size) : "";
  }

  bool is_complete() const override { return complete_; }

  std::string advice() const override {
    return "the token may have expired, been cancelled, or been lost in a restart of the server; get a new one";
  }

  std::string summary() const override {
    return fmt::format("{}, by delegation token, with the protection {}", owner_, name_of(level_));
  }

  std::unique_ptr<Seal> take_seal() override {
    return level_ == Protection::authentication ? nullptr : cyrus::seal_of(std::move(connection_));
  }

 private:
  /// Cyrus takes the strongest level in a range, and must know it from the start.
  void start(std::string_view challenge) {
    level_ = choose_protection(accepted_, offered_levels(challenge));
    sasl_conn_t* connection = connection_.get();
    sasl_security_properties_t properties{};
    properties.min_ssf = static_cast<sasl_ssf_t>(level_);  // 0, 1, and from 2 the bits of a cipher's key.
    properties.max_ssf = level_ == Protection::privacy ? UINT_MAX : properties.min_ssf;
    properties.maxbufsize = static_cast<unsigned>(std::min<std::size_t>(max_reply_bytes_, INT_MAX));
    check(sasl_setprop(connection, SASL_SEC_PROPS, &properties));
    run([&](sasl_interact_t** questions) {
      return sasl_client_start(connection, "DIGEST-MD5", questions, nullptr, nullptr, nullptr);
    });
  }

  /// Repeats a step of Cyrus until all its prompts are answered. Returns whether the log-in is complete.
  template <class Call>
  bool run(Call&& call) {
    sasl_interact_t* questions = nullptr;
    int status = call(&questions);
    for (; status == SASL_INTERACT; status = call(&questions)) {
      for (sasl_interact_t* question = questions; question->id != SASL_CB_LIST_END; ++question) {
        const std::string_view answer = answer_to(question->id);
        question->result = answer.data();
        question->len = static_cast<unsigned>(answer.size());
      }
    }
    check(status);
    return status == SASL_OK;
  }

  std::string_view answer_to(unsigned long question) const {
    if (question == SASL_CB_AUTHNAME) return name_;
    if (question == SASL_CB_PASS) return password_;
    return question == SASL_CB_GETREALM ? "default" : "";
  }

  void check(int status) const {
    if (status == SASL_OK || status == SASL_CONTINUE) return;
    fail(ErrorCode::unauthenticated, "the log-in with a delegation token failed: {}",
         cyrus::reason_of(status, connection_));
  }

  std::vector<Protection> accepted_;
  std::size_t max_reply_bytes_;
  std::string owner_;
  std::string name_;
  std::string password_;
  cyrus::SaslConnection connection_;
  Protection level_{};
  int challenges_ = 0;
  bool complete_ = false;
};

}  // namespace

std::unique_ptr<Mechanism> token_mechanism(const Token& token, const ClientOptions& options, const Deadline& deadline) {
  return run_within(deadline, "starting SASL",
                    [token, accepted = options.security.protection, limit = options.max_reply_bytes] {
                      return std::make_unique<Digest>(token, accepted, limit);
                    });
}

}  // namespace polyhive::net
