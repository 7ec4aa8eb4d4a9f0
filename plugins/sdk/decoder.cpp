#include "plugins/sdk/decoder.hpp"

#include <algorithm>

namespace polyhive::sdk {
namespace {

/// Of the elements of the list that a method returns.
constexpr int element_depth = 2;

/// A shape with more holes is not followed, so that no list in it can be long enough to count as nearly empty.
constexpr std::size_t max_holes = 1000;

/// So many partitions tell how large the batch will be.
constexpr std::size_t sample_size = 16;

/// Starts to read a list whose elements should be of the type `wanted`. Any other list is passed over, as if empty.
Input::List begin_list(Exchange& exchange, Input& in, Tag wanted) {
  const Tag element = in.read_tag();
  const Input::List list = in.begin_list(element);
  if (list.size == 0 || element == wanted) return list;
  for (std::size_t left = list.size; left > 0; --left) in.skip(element, element_depth);
  in.end_list(list);
  exchange.defer_failure_of([&] { exchange.refuse_elements(); });
  return {};
}

/// A partition that has been checked and parsed, with holes where the next one will differ. Bytes that are the same
/// around the holes have the same structure, so comparing them is both the check and the parsing.
class Shape {
 public:
  /// Takes the bytes of a whole partition, and what checking them has counted. The result is valid until the next call.
  std::string_view reset(std::string_view bytes, Input::Counts counts) {
    holes_.clear();
    counts_ = counts;
    return bytes_ = bytes;
  }

  /// `parsed` has views of the bytes, and `follow` changes it.
  void cut_holes(ParsedPartition& parsed) {
    const auto cut_text = [&](std::string_view& text) {
      const auto offset = static_cast<std::size_t>(text.data() - bytes_.data());
      holes_.push_back({offset - sizeof(std::int32_t), offset + text.size(), &text});
    };
    std::ranges::for_each(parsed.values, cut_text);
    for (auto& parameter : parsed.parameters) cut_text(parameter.second);
    if (parsed.row.location) cut_text(*parsed.row.location);
    for (const auto& [offset, time] : parsed.times) holes_.push_back({offset, offset + sizeof *time, nullptr, time});
    std::ranges::sort(holes_, {}, &Hole::begin);
    if (holes_.size() > max_holes) holes_.clear();
  }

  /// If the next partition has this shape, passes over it and fills the holes from it. Otherwise `in` stays.
  bool follow(Input& in) {
    if (holes_.empty() || !in.has_room_for(counts_)) return false;
    const std::size_t start = in.position();
    if (!compare(in)) {
      in.return_to(start);
      return false;
    }
    in.count(counts_);
    // The buffer may have moved while the partition arrived, so the views are made only now.
    const char* const message = in.since(0).data();
    for (const Hole& hole : holes_) {
      if (hole.text != nullptr) *hole.text = {message + hole.found_at, hole.found_size};
    }
    return true;
  }

 private:
  /// The place of one text with its size, or of one time.
  struct Hole {
    std::size_t begin;
    std::size_t end;
    std::string_view* text;
    std::int32_t* time = nullptr;
    std::size_t found_at = 0;
    std::size_t found_size = 0;
  };

  bool compare(Input& in) {
    std::size_t compared = 0;
    for (Hole& hole : holes_) {
      if (!in.skip_if_coming({bytes_.data() + compared, hole.begin - compared})) return false;
      compared = hole.end;
      if (hole.time != nullptr) {
        *hole.time = in.read<std::int32_t>();
      } else {
        hole.found_size = in.read_string().size();
        hole.found_at = in.position() - hole.found_size;
      }
    }
    return in.skip_if_coming(std::string_view(bytes_).substr(compared));
  }

  std::string bytes_;
  Input::Counts counts_;
  std::vector<Hole> holes_;
};

}  // namespace

std::string encode_names(Exchange& exchange, Input& in) {
  const Input::List list = begin_list(exchange, in, Tag::string);
  cbor::Writer out;
  out.array(list.size);
  for (std::size_t left = list.size; left > 0; --left) {
    in.forget_what_was_read();
    out.text(in.read_string());
  }
  in.end_list(list);
  return out.take();
}

BatchBuilder decode_partitions(Exchange& exchange, Input& in, const ReferenceReader& reference) {
  const Input::List list = begin_list(exchange, in, Tag::structure);
  BatchBuilder batch;
  PartitionParser parser(batch, reference);
  Shape shape;
  for (std::size_t left = list.size; left > 0; --left) {
    in.forget_what_was_read();
    if (list.size - left == sample_size) batch.expect(list.size / sample_size + 2);
    if (shape.follow(in)) {
      batch.add(parser.last().row);
      continue;
    }
    const std::size_t start = in.position();
    const Input::Counts before = in.counts();
    in.skip(Tag::structure, element_depth);
    const std::string_view bytes = shape.reset(in.since(start), in.counts() - before);
    exchange.defer_failure_of([&] {
      if (parser.add(bytes)) shape.cut_holes(parser.last());
    });
  }
  in.end_list(list);
  return batch;
}

}  // namespace polyhive::sdk
