// Calls of the Glue web service: signed, paged, and repeated while it throttles.
#pragma once

#include <functional>
#include <span>

#include "abi/aws/signature.hpp"
#include "plugins/glue/json.hpp"
#include "plugins/sdk/session.hpp"

namespace polyhive::glue {

/// An error of Glue's, of a whole request or of one entry in a batch.
struct Fault {
  std::string type;  ///< Such as "EntityNotFoundException".
  std::string message;

  /// Reads the ErrorDetail of an entry in a batch.
  static Fault of_entry(Json detail);

  bool is_throttling() const;

  /// A fault inside Glue leaves a write in doubt, whatever the HTTP status.
  ErrorCode code(Effect effect) const;
};

/// The pauses between the tries of one request.
class BackOff {
 public:
  explicit BackOff(const sdk::Channel& channel) : channel_(channel) {}

  /// Pauses and returns true, or returns false at once when the tries are used up.
  bool pause();

 private:
  const sdk::Channel& channel_;
  int pauses_ = 0;
};

class Service {
 public:
  explicit Service(const sdk::Session& session);

  Json read(std::string_view action, Json request) { return call(action, std::move(request), Effect::read); }
  Json write(std::string_view action, Json request) { return call(action, std::move(request), Effect::write); }

  /// Visits each element of the member `list` on every page.
  void read_pages(std::string_view action, Json request, const char* list, const std::function<void(Json&)>& visit);

  BackOff back_off() const { return BackOff(session_.channel()); }

 private:
  Json call(std::string_view action, Json request, Effect effect);
  polyhive_http_response post(std::string_view action, std::string_view body, const aws::Credentials& credentials,
                              Effect effect) const;
  aws::Credentials credentials() const;

  const sdk::Session& session_;
  std::string region_;
  std::string url_;
};

}  // namespace polyhive::glue
