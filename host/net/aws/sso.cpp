// Roles of IAM Identity Center, for the log-in that `aws sso login` has left in ~/.aws/sso/cache.
#include <openssl/sha.h>

#include <cstdlib>

#include "abi/base/json_tree.hpp"
#include "abi/base/text.hpp"
#include "abi/base/user_text.hpp"
#include "host/base/files.hpp"
#include "host/base/number.hpp"
#include "host/base/out_of_memory.hpp"
#include "host/base/replace_file.hpp"
#include "host/net/aws/provider.hpp"
#include "host/net/secret.hpp"

namespace polyhive::aws {
namespace {

constexpr std::chrono::minutes sso_token_lead{15};

std::string sha1_hex(std::string_view text) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return to_hex(std::string(digest.begin(), digest.end()));
}

std::string format_moment(Moment moment) {
  const std::time_t time = moment.time_since_epoch().count();
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

struct SsoRole {
  const Login* login;
  std::string profile;
  std::string token_file;
  net::HttpUrl portal;
  std::optional<net::HttpUrl> oidc;  ///< Only the log-in of an sso-session can be renewed.
  std::string query;

  [[noreturn]] void ask_to_log_in(std::string_view fault) const {
    fail(ErrorCode::unauthenticated, "{}; run `aws sso login --profile {}`", fault, profile);
  }

  /// Trades the refresh token for a new access token. The file is rewritten as AWS's own clients do it, because a
  /// refresh token may work only once. Returns nothing if the service refuses.
  std::optional<std::string> refresh(const std::string& text, Parameters& saved, const net::Io& io) const {
    const bool is_registered = parse_moment(saved["registrationExpiresAt"]) > this_second();
    if (!oidc || !is_registered || saved["refreshToken"].empty()) return std::nullopt;
    JsonTree request = {{"grantType", "refresh_token"}};
    for (const char* key : {"clientId", "clientSecret", "refreshToken"}) request[key] = saved[key];
    const net::HttpResponse response =
        ask_service(*login,
                    {"POST", below(oidc->origin() + oidc->target(), "token"),
                     header_lines({{"host", oidc->host()}, {"content-type", "application/json"}}), request.dump()},
                    io);
    Parameters answer = members_of(response.body).value_or(Parameters());
    const std::optional<std::int32_t> seconds = number_in<std::int32_t>(answer["expiresIn"]);
    if (response.status != 200 || !seconds || answer["accessToken"].empty()) return std::nullopt;

    JsonTree whole = JsonTree::parse(text);
    whole["accessToken"] = answer["accessToken"];
    whole["expiresAt"] = format_moment(this_second() + std::chrono::seconds(*seconds));
    if (!answer["refreshToken"].empty()) whole["refreshToken"] = answer["refreshToken"];
    best_effort([&] { replace_file(token_file, whole.dump(), for_its_owner); });  // Else it is renewed again.
    return answer["accessToken"];
  }

  std::string access_token(const net::Io& io) const {
    if (!may_exist(token_file)) ask_to_log_in("nobody has logged in");
    const std::string text = decode_text(net::read_credential_file(token_file, "the SSO log-in"), token_file);
    Parameters saved = members_of(text).value_or(Parameters());
    const std::optional<Moment> end = parse_moment(saved["expiresAt"]);
    if (!end || saved["accessToken"].empty()) ask_to_log_in(token_file + " holds no accessToken with its expiresAt");
    if (*end < this_second() + sso_token_lead) {
      try {
        if (std::optional<std::string> fresh = refresh(text, saved, io)) return *std::move(fresh);
      } catch (const Failure& failure) {
        if (failure.code() != ErrorCode::unavailable || *end <= this_second()) throw;
      }
    }
    if (*end <= this_second()) ask_to_log_in("it has ended");
    return saved["accessToken"];
  }

  Grant operator()(const net::Io& io) const {
    const std::string token = access_token(io);
    const net::HttpResponse response =
        ask_service(*login,
                    {"GET", below(portal.origin() + portal.target(), "federation/credentials?" + query),
                     header_lines({{"host", portal.host()}, {"x-amz-sso_bearer_token", token}}), ""},
                    io);
    if (response.status == 401) ask_to_log_in("AWS no longer accepts it");
    if (response.status != 200) {
      fail(ErrorCode::unauthenticated, "AWS answered with HTTP status {} '{}'; check sso_account_id and sso_role_name",
           response.status, excerpt(members_of(response.body).value_or(Parameters())["message"], {token}));
    }
    Parameters answer = members_of_answer(response.body);
    const Credentials keys = checked_keys(
        answer, {"roleCredentials.accessKeyId", "roleCredentials.secretAccessKey", "roleCredentials.sessionToken"},
        "the answer");
    const std::optional<std::int64_t> milliseconds = number_in<std::int64_t>(answer["roleCredentials.expiration"]);
    if (!milliseconds) fail(ErrorCode::unauthenticated, "there is no roleCredentials.expiration in the answer");
    return {keys, Moment(std::chrono::seconds(*milliseconds / 1000))};
  }
};

}  // namespace

Source sso_role(const Login& login, const Profile& profile, const ProfileFiles& files) {
  Parameters settings = profile.settings;
  const std::string session = profile["sso_session"];
  if (!session.empty()) {
    const std::optional<Parameters> shared = files.section("sso-session", session);
    if (!shared) {
      fail(ErrorCode::unauthenticated, "the AWS profile {} names the sso-session {}, which does not exist",
           profile.name, session);
    }
    for (const auto& [key, value] : *shared) {
      if (settings.emplace(key, value).first->second == value) continue;
      fail(ErrorCode::unauthenticated, "the AWS profile {} and its sso-session differ in {}", profile.name, key);
    }
  }
  for (const char* key : {"sso_start_url", "sso_region", "sso_account_id", "sso_role_name"}) {
    if (!settings.contains(key))
      fail(ErrorCode::unauthenticated, "the AWS profile {} uses SSO, and has no {}", profile.name, key);
  }
  const std::string& region = settings["sso_region"];
  SsoRole role{
      &login,
      profile.name,
      resolve(fmt::format("~/.aws/sso/cache/{}.json", sha1_hex(session.empty() ? settings["sso_start_url"] : session)),
              {}),
      service_url("sso", "portal.sso", region, login),
      session.empty() ? std::nullopt : std::optional(service_url("sso_oidc", "oidc", region, login)),
      canonical_query({{"account_id", settings["sso_account_id"]}, {"role_name", settings["sso_role_name"]}})};
  Names identity = {"sso", role.token_file, role.portal.origin() + role.portal.target(), role.query};
  return {"the SSO log-in of the profile " + profile.name, std::move(identity), std::move(role)};
}

}  // namespace polyhive::aws
