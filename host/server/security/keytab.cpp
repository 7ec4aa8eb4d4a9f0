#include "host/server/security/keytab.hpp"

#include <unistd.h>

#include "host/base/descriptor.hpp"
#include "host/net/gss.hpp"
#include "host/net/principal.hpp"

namespace polyhive::server {
namespace {

using namespace net::gss;

void check_keytab(OM_uint32 major, const OM_uint32& minor) {
  if (!GSS_ERROR(major)) return;
  fail(ErrorCode::invalid_argument,
       "the daemon has no Kerberos key: {}; check server.security.keytab and server.security.principal",
       reason_of(major, minor));
}

Credentials read_keys(const AuthenticatorOptions& options, bool with_spnego = false) {
  // GSSAPI calls a keytab "nonexistent or empty" whatever keeps it from being read.
  if (::eaccess(options.keytab.c_str(), R_OK) != 0) {
    fail(ErrorCode::invalid_argument, "the daemon cannot read the keytab {}: {}; check server.security.keytab",
         options.keytab, last_system_error());
  }
  OM_uint32 minor = 0;
  gss_name_t name = GSS_C_NO_NAME;
  if (!options.principal.empty()) {
    const std::string principal = net::on_this_host(options.principal);
    gss_buffer_desc text = borrow(principal);
    check_keytab(gss_import_name(&minor, &text, GSS_KRB5_NT_PRINCIPAL_NAME, &name), minor);
  }
  const Name held(name);
  gss_key_value_element_desc keytab{"keytab", options.keytab.c_str()};
  const gss_key_value_set_desc store{1, &keytab};
  std::string spnego = "\x2B\x06\x01\x05\x05\x02";
  gss_OID_desc known[] = {*gss_mech_krb5, {static_cast<OM_uint32>(spnego.size()), spnego.data()}};
  gss_OID_set_desc mechanisms{with_spnego ? 2U : 1U, known};
  gss_cred_id_t keys = nullptr;
  check_keytab(
      gss_acquire_cred_from(&minor, name, GSS_C_INDEFINITE, &mechanisms, GSS_C_ACCEPT, &store, &keys, nullptr, nullptr),
      minor);
  return Credentials(keys);
}

std::string text_of(const Name& name) {
  OM_uint32 minor = 0;
  gss_buffer_desc text{};
  gss_display_name(&minor, name.get(), &text, nullptr);
  return take(text);
}

struct Established {
  Context context;
  std::string principal;
  std::string proof{};  ///< The server's proof of its identity, if the client asked for one.
};

/// Kerberos needs one message from the client.
Established establish(std::string_view ticket, const Credentials& keys) {
  OM_uint32 minor = 0;
  gss_ctx_id_t context = GSS_C_NO_CONTEXT;
  gss_name_t client = GSS_C_NO_NAME;
  gss_buffer_desc input = borrow(ticket);
  gss_buffer_desc output{};
  const OM_uint32 major = gss_accept_sec_context(&minor, &context, keys.get(), &input, GSS_C_NO_CHANNEL_BINDINGS,
                                                 &client, nullptr, &output, nullptr, nullptr, nullptr);
  Established established{Context(context), text_of(Name(client)), take(output)};
  if (major != GSS_S_COMPLETE) {
    fail(ErrorCode::unauthenticated, "the client's Kerberos ticket is not accepted: {}", reason_of(major, minor));
  }
  return established;
}

}  // namespace

std::string own_realm(const AuthenticatorOptions& options) {
  OM_uint32 minor = 0;
  gss_name_t name = GSS_C_NO_NAME;
  check_keytab(gss_inquire_cred(&minor, read_keys(options).get(), &name, nullptr, nullptr, nullptr), minor);
  const std::string principal = text_of(Name(name));
  return principal.substr(principal.rfind('@') + 1);
}

LogIn accept_ticket(Dialogue& dialogue, const AuthenticatorOptions& options, const Principals& principals) {
  const Credentials keys = read_keys(options);
  auto [context, principal, proof] = establish(dialogue.response(), keys);
  if (!proof.empty()) dialogue.ask(std::move(proof));
  const std::string user = principals.user_of(principal);

  auto seal = std::make_unique<KerberosSeal>(std::move(context));
  const Terms terms = Terms::parse(seal->unwrap(dialogue.ask(seal->wrap(Terms::announce(options.protection)))));
  check_protection(terms.levels, options.protection);
  const std::string& wanted = terms.authorization_id;
  if (!wanted.empty() && wanted != principal && wanted != user) {
    fail(ErrorCode::permission_denied, "{} cannot log in under another's authorization id; a proxy user calls set_ugi",
         principal);
  }
  seal->protect(terms.levels.front(), terms.largest_frame);
  if (terms.levels.front() == Protection::authentication) seal.reset();
  return {{.user = user, .proof = Proof::kerberos, .principal = principal}, std::move(seal)};
}

Caller accept_http_ticket(std::string_view token, const AuthenticatorOptions& options, const Principals& principals) {
  const std::string principal = establish(token, read_keys(options, /*with_spnego=*/true)).principal;
  return {.user = principals.user_of(principal), .proof = Proof::kerberos, .principal = principal};
}

}  // namespace polyhive::server
