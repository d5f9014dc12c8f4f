#include "engine/data/share.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cstring>

namespace ogive {
namespace {

class ShareSource final : public ShardSource {
 public:
  ShareSource(SharedSource own, DataShape whole, Index first_row)
      : own_(std::move(own)), whole_(whole), first_row_(first_row) {}

  [[nodiscard]] DataShape shape() const override { return whole_; }

  void visit(Index part, Index parts, const ShardVisitor& visitor) const override {
    own_->visit(part, parts, [&](Shard shard) {
      shard.origin += first_row_;
      visitor(shard);
    });
  }

 private:
  SharedSource own_;
  DataShape whole_;
  Index first_row_;
};

std::vector<DataShape> gather_shapes(const DataShape& own, const Peers& peers) {
  std::vector<DataShape> shapes;
  for (const std::string& bytes :
       peers.gather(std::string(reinterpret_cast<const char*>(&own), sizeof own))) {
    if (bytes.size() != sizeof own) throw Error("the ranks are out of step");
    std::memcpy(&shapes.emplace_back(), bytes.data(), sizeof own);
  }
  return shapes;
}

std::string describe(const DataShape& shape) {
  return fmt::format("{} {} columns of features and {} of labels", shape.columns,
                     shape.sparse ? "sparse" : "dense", shape.target_columns);
}

}  // namespace

JoinedSource join_sources(SharedSource own, const Peers& peers) {
  const std::vector<DataShape> shapes = gather_shapes(own->shape(), peers);
  const auto fullest = std::ranges::max_element(shapes, {}, &DataShape::rows);
  DataShape whole = *fullest;
  whole.rows = whole.entries = 0;
  Index first_row = 0;
  for (int rank = 0; rank < peers.size(); ++rank) {
    const DataShape& shape = shapes[rank];
    if (shape.columns != whole.columns ||
        (shape.rows > 0 &&
         (shape.sparse != whole.sparse || shape.target_columns != whole.target_columns))) {
      throw InputError(fmt::format("rank {} has {}, but rank {} has {}; they must be alike", rank,
                                   describe(shape), fullest - shapes.begin(), describe(whole)));
    }
    if (rank == peers.rank()) first_row = whole.rows;
    whole.rows += shape.rows;
    whole.entries += shape.entries;
  }
  return {std::make_shared<ShareSource>(std::move(own), whole, first_row), first_row};
}

}  // namespace ogive
