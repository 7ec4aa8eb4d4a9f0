#include "host/net/tickets.hpp"

#include <krb5.h>

#include <thread>

#include "abi/base/failure.hpp"
#include "host/base/out_of_memory.hpp"

namespace polyhive::net {
namespace {

/// A context of the Kerberos library, and all that was allocated in it. For one thread at a time.
class Library {
 public:
  Library() { check(krb5_init_context(&context_), "cannot read the Kerberos configuration", "check krb5.conf"); }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() {
    for (; !releases_.empty(); releases_.pop_back()) releases_.back()();
    krb5_free_context(context_);
  }

  operator krb5_context() const { return context_; }

  void check(krb5_error_code code, std::string_view problem, std::string_view advice) const {
    if (code == 0) return;
    const char* text = krb5_get_error_message(context_, code);
    const std::string reason = text;
    krb5_free_error_message(context_, text);
    if (code == KRB5_KDC_UNREACH)
      fail({.code = ErrorCode::unavailable, .reason = Reason::kdc}, "{}: {}; check krb5.conf", problem, reason);
    fail(ErrorCode::unauthenticated, "{}: {}; {}", problem, reason, advice);
  }

  /// Calls `release(context, object)` at the end.
  template <class Object, class Release>
  Object own(Object object, Release release) {
    releases_.emplace_back([=, this] { release(context_, object); });
    return object;
  }

  krb5_creds* new_credentials() {
    return own(new krb5_creds{}, [](krb5_context context, krb5_creds* credentials) {
      krb5_free_cred_contents(context, credentials);
      delete credentials;
    });
  }

  krb5_principal parse(const std::string& name) {
    krb5_principal principal = nullptr;
    check(krb5_parse_name(context_, name.c_str(), &principal), "cannot use the principal " + name,
          "write security.principal as NAME@REALM");
    return own(principal, krb5_free_principal);
  }

  std::string text_of(krb5_const_principal principal) {
    char* name = nullptr;
    check(krb5_unparse_name(context_, principal, &name), "cannot read a principal", "check its source");
    return own(name, krb5_free_unparsed_name);
  }

  krb5_keytab open_keytab(const std::string& path) {
    krb5_keytab keytab = nullptr;
    check(krb5_kt_resolve(context_, path.c_str(), &keytab), "cannot open the keytab", "check security.keytab");
    return own(keytab, krb5_kt_close);
  }

  krb5_ccache open_cache(const std::string& name) {
    krb5_ccache cache = nullptr;
    check(name.empty() ? krb5_cc_default(context_, &cache) : krb5_cc_resolve(context_, name.c_str(), &cache),
          "cannot open the ticket cache", "check security.ticket_cache and KRB5CCNAME");
    return own(cache, krb5_cc_close);
  }

  /// KCM, KEYRING and DIR hold a cache for each principal, and the default one is only the latest.
  krb5_ccache find_cache(const std::string& principal) {
    krb5_ccache cache = nullptr;
    return krb5_cc_cache_match(context_, parse(principal), &cache) == 0 ? own(cache, krb5_cc_close) : open_cache("");
  }

  std::string name_of(krb5_ccache cache) const {
    return fmt::format("{}:{}", krb5_cc_get_type(context_, cache), krb5_cc_get_name(context_, cache));
  }

  krb5_principal owner_of(krb5_ccache cache) {
    krb5_principal owner = nullptr;
    check(krb5_cc_get_principal(context_, cache, &owner), "there is no Kerberos ticket",
          "run kinit, or set security.keytab");
    return own(owner, krb5_free_principal);
  }

  std::string first_principal(const std::string& path) {
    krb5_keytab keytab = open_keytab(path);
    krb5_kt_cursor cursor = nullptr;
    krb5_keytab_entry entry{};
    krb5_error_code code = krb5_kt_start_seq_get(context_, keytab, &cursor);
    if (code == 0) {
      code = krb5_kt_next_entry(context_, keytab, &entry, &cursor);
      krb5_kt_end_seq_get(context_, keytab, &cursor);
    }
    check(code, "cannot read the keytab " + path, "check security.keytab");
    std::string name = text_of(entry.principal);
    krb5_free_keytab_entry_contents(context_, &entry);
    return name;
  }

 private:
  krb5_context context_ = nullptr;
  std::vector<std::function<void()>> releases_;
};

Ticket describe(std::string cache, const krb5_ticket_times& times) {
  const auto time = [](krb5_timestamp stamp) { return std::time_t{static_cast<std::uint32_t>(stamp)}; };
  return {std::move(cache), time(times.starttime != 0 ? times.starttime : times.authtime), time(times.endtime),
          time(times.renew_till)};
}

/// Puts a ticket in a cache in memory.
Ticket keep(krb5_creds& credentials) {
  const auto library = std::make_shared<Library>();
  const auto check = [&](krb5_error_code code) { library->check(code, "cannot keep the ticket", "try again"); };
  krb5_ccache cache = nullptr;
  check(krb5_cc_new_unique(*library, "MEMORY", nullptr, &cache));
  library->own(cache, krb5_cc_destroy);
  check(krb5_cc_initialize(*library, cache, credentials.client));
  check(krb5_cc_store_cred(*library, cache, &credentials));
  Ticket ticket = describe(library->name_of(cache), credentials.times);
  ticket.keep_alive = library;
  return ticket;
}

Ticket renew(const Ticket& ticket) {
  Library library;
  krb5_ccache cache = library.open_cache(ticket.cache);
  krb5_creds* renewed = library.new_credentials();
  library.check(krb5_get_renewed_creds(library, renewed, library.owner_of(cache), cache, nullptr),
                "cannot renew the Kerberos ticket", "run kinit");
  return keep(*renewed);
}

std::time_t now() { return std::time(nullptr); }

}  // namespace

std::string default_realm() {
  std::string realm;
  // A broken configuration is ignored here, and is reported when a ticket is first needed.
  succeeds_unless(ErrorCode::unauthenticated, [&] {
    Library library;
    char* name = nullptr;
    if (krb5_get_default_realm(library, &name) == 0) realm = library.own(name, krb5_free_default_realm);
  });
  return realm;
}

Tickets::Tickets(const SecurityOptions& options)
    : wanted_principal_(on_this_host(options.principal)), keytab_(options.keytab), cache_(options.ticket_cache) {}

std::string Tickets::principal() {
  const std::scoped_lock lock(mutex_);
  if (!principal_.empty()) return principal_;
  Library library;
  if (!wanted_principal_.empty()) return principal_ = library.text_of(library.parse(wanted_principal_));
  if (!keytab_.empty()) return principal_ = library.first_principal(keytab_);
  return principal_ = library.text_of(library.owner_of(library.open_cache(cache_)));
}

Ticket Tickets::current() { return keytab_.empty() ? from_cache() : from_keytab(); }

Ticket Tickets::from_keytab() {
  const std::string name = principal();
  const auto kept = [&] {
    const std::scoped_lock lock(mutex_);
    return own_;
  };
  {
    // While the old ticket is valid, only an occasional caller asks for a new one, so a KDC that is down blocks no
    // others.
    const std::scoped_lock lock(mutex_);
    if (now() < own_.end && now() < std::max(own_.half_life(), next_log_in_)) return own_;
    next_log_in_ = now() + (own_.end - now()) / 2;
  }
  const std::scoped_lock turn(logging_in_);
  if (Ticket ticket = kept(); now() < ticket.half_life()) return ticket;
  try {
    Library library;
    krb5_creds* credentials = library.new_credentials();
    library.check(krb5_get_init_creds_keytab(library, credentials, library.parse(name), library.open_keytab(keytab_), 0,
                                             nullptr, nullptr),
                  "cannot log in to Kerberos as " + name, "check security.keytab and security.principal");
    const Ticket fresh = keep(*credentials);
    const std::scoped_lock lock(mutex_);
    own_ = fresh;
  } catch (const Failure&) {
    if (now() >= kept().end) throw;
  }
  return kept();
}

Ticket Tickets::from_cache() {
  const std::string name = principal();
  Library library;
  krb5_ccache cache = cache_.empty() ? library.find_cache(name) : library.open_cache(cache_);
  krb5_creds wanted{};
  wanted.client = library.owner_of(cache);
  if (const std::string owner = library.text_of(wanted.client); owner != name) {
    fail(ErrorCode::unauthenticated, "the ticket in {} is of {}, and this client is {}; run kinit {}",
         library.name_of(cache), owner, name, name);
  }
  wanted.server = library.parse(fmt::format("krbtgt/{0}@{0}", name.substr(name.rfind('@') + 1)));
  krb5_creds* found = library.new_credentials();
  // A cache without a ticket-granting ticket may still hold a ticket for the metastore itself.
  if (krb5_cc_retrieve_cred(library, cache, 0, &wanted, found) != 0) return {library.name_of(cache)};
  Ticket ticket = describe(library.name_of(cache), found->times);

  const std::scoped_lock lock(mutex_);
  if (own_.end > ticket.end) ticket = own_;
  if (now() >= ticket.end) {
    fail(ErrorCode::unauthenticated,
         "the Kerberos ticket of {} expired {} s ago; run kinit, or set security.keytab so that it never does", name,
         now() - ticket.end);
  }
  if (ticket.renewable_until > ticket.end && !renewing_) {
    std::thread([self = shared_from_this()] { self->keep_renewing(); }).detach();
    renewing_ = true;
  }
  return ticket;
}

void Tickets::keep_renewing() {
  for (;;) {
    Result<Ticket> ticket = attempt([&] { return from_cache(); });
    if (ticket && now() >= ticket->half_life()) {
      if (Result<Ticket> renewed = attempt([&] { return renew(*ticket); })) ticket = std::move(renewed);
    }
    std::unique_lock lock(mutex_);
    if (ticket && ticket->keep_alive) best_effort([&] { own_ = Ticket(*ticket); });
    if (!ticket || ticket->renewable_until <= ticket->end) {
      renewing_ = false;
      return;
    }
    // If the KDC did not answer, it is asked again after a quarter of the ticket's remaining life.
    const std::time_t pause = std::max({ticket->half_life() - now(), (ticket->end - now()) / 4, std::time_t{1}});
    if (stopping_.wait_for(lock, std::chrono::seconds(pause), [&] { return stopped_; })) return;
  }
}

void Tickets::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  stopping_.notify_all();
}

}  // namespace polyhive::net
