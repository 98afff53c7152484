// The kernels for the instruction set that the including file names.

#ifdef CROWNHEAD_TARGET
CROWNHEAD_BEGIN_TARGET(CROWNHEAD_TARGET)
#endif

namespace crownhead {
namespace {

// clang-format off
#include "generator/kernels/bits.inl"
#include "generator/kernels/lanes.inl"
#include "generator/kernels/outcomes.inl"
#include "generator/kernels/distances.inl"
#include "generator/kernels/capture_parts.inl"
#include "generator/kernels/column_moves.inl"
#include "generator/kernels/jumps.inl"
#include "generator/kernels/captures.inl"
#include "generator/kernels/steps.inl"
#include "generator/kernels/transposes.inl"
// clang-format on

template <class S>
class ScaleKernels final : public Kernels {
 public:
  ScaleKernels(const Variant& variant, Scoring scoring) : variant_(variant), scale_(variant, scoring) {}

  [[nodiscard]] InstructionSet instructions() const override { return CROWNHEAD_INSTRUCTIONS; }

  std::span<const Segment> pair_columns(std::span<const Word> holders, const ColumnMasks& smaller, Square square,
                                        ArmyIndex first, std::vector<Segment>& room) const override {
    return pair_up_columns(holders, smaller, square, first, room);
  }

  [[nodiscard]] bool takes_splices() const override { return moved_words<S> > 1; }

  void play_captures(const CaptureSetting& setting, const CaptureMap& map, IndexRange rows,
                     const CaptureScores& capture_scores) const override {
    // Taking the only piece ends the game, so precedence makes no difference.
    if (setting.victims.size() == 1)
      return CapturePass<S, 0, true>(variant_, scale_, setting, map, capture_scores).run(rows);
    const int bits = setting.ranks.bits();
    // Each width of rank is code of its own, so only the commonest cases get a tight one.
    if constexpr (S::lane_bits <= 8) {
      if (bits == 0) return capture_pass<0>(setting, map, rows, capture_scores);
    }
    if constexpr (S::lane_bits == 1) {
      if (bits == 1) return capture_pass<1>(setting, map, rows, capture_scores);
      if (bits == 2) return capture_pass<2>(setting, map, rows, capture_scores);
    }
    if constexpr (S::lane_bits <= 8) {
      if (bits <= 4) return capture_pass<4>(setting, map, rows, capture_scores);
    }
    capture_pass<max_pieces>(setting, map, rows, capture_scores);
  }

  void begin_crossing(const CrossingHalf& half, const ExitSheets& exits, StripPart part) const override {
    by_width(half.capture_scores.strip, [&](auto w) { begin_rows<S, w>(variant_, scale_, half, exits, part); });
  }

  void sweep(const CrossingHalf& half, const Sheet& after, const Grid& changed, StripPart part) const override {
    by_width(half.capture_scores.strip, [&](auto w) {
      if constexpr (S::planes > 1 && w > 1) {
        const Planes news = half.marks.of(part).news;
        if (news == 1) return sweep_planes<w, 1>(half, after, changed, part);
        if (news == 2) return sweep_planes<w, 2>(half, after, changed, part);
      }
      sweep_planes<w, all_planes>(half, after, changed, part);
    });
  }

  void hand_over(const Grid& result, const Grid* changed, int strip, StripPart part, const Changes* changes,
                 const Sheet& sheet, int sheet_strip) const override {
    by_width(strip, [&](auto w) {
      by_width(sheet_strip,
               [&](auto v) { hand_over_rows<S, decltype(w)::value, v>(result, changed, part, changes, sheet); });
    });
  }

  void count(const CrossingHalf& half, StripPart block, Tally& tally) const override {
    by_width(half.capture_scores.strip, [&](auto w) {
      if constexpr (std::is_same_v<S, Outcomes>) tally.add(Code::of(Outcome::win), count_wins<w>(half, block));
      scale_.count(half.result.at<Row<w>>(block.rows.begin, block.column), block, tally);
    });
  }

  EncodedBlock encode(const Grid& result, const CaptureScores& capture_scores, StripPart block,
                      Form form) const override {
    return by_width(capture_scores.strip, [&](auto w) {
      return scale_.encode(result.at<Row<w>>(block.rows.begin, block.column), capture_scores.open_cells(block), form);
    });
  }

  void decode(const BlockValues& values, const Grid* by_steps, const CaptureScores& capture_scores,
              StripPart block) const override {
    by_width(capture_scores.strip, [&](auto w) {
      scale_.decode(values, by_steps == nullptr ? nullptr : by_steps->at<Row<w>>(block.rows.begin, block.column),
                    capture_scores.open_cells(block), capture_scores.base.at<Row<w>>(block.rows.begin, block.column));
    });
  }

 private:
  template <int W>
  using Row = typename S::template Row<W>;

  template <int W, Planes News>
  void sweep_planes(const CrossingHalf& half, const Sheet& after, const Grid& changed, StripPart part) const {
    const bool flying = half.axis.force().kings > 0 && variant_.flies(Piece::king);
    if (!flying) return sweep_rows<S, W, false, News>(scale_, half, after, changed, part, nullptr);
    Passage<W> passage(half.masks, variant_.board().square_count(), part.column);
    sweep_rows<S, W, true, News>(scale_, half, after, changed, part, &passage);
  }

  template <int RankBits>
  void capture_pass(const CaptureSetting& setting, const CaptureMap& map, IndexRange rows,
                    const CaptureScores& capture_scores) const {
    CapturePass<S, RankBits, false>(variant_, scale_, setting, map, capture_scores).run(rows);
  }

  const Variant& variant_;
  S scale_;
};

}  // namespace
}  // namespace crownhead

#ifdef CROWNHEAD_TARGET
CROWNHEAD_END_TARGET
#endif

std::unique_ptr<crownhead::Kernels> crownhead::CROWNHEAD_MAKE_KERNELS(const Variant& variant, Scoring scoring) {
  switch (scoring.scale) {
    case Scale::outcomes: return std::make_unique<ScaleKernels<Outcomes>>(variant, scoring);
    case Scale::short_distances: return std::make_unique<ScaleKernels<Distances<std::uint8_t>>>(variant, scoring);
    case Scale::long_distances: break;
  }
  return std::make_unique<ScaleKernels<Distances<std::uint16_t>>>(variant, scoring);
}
