#include "generator/ruled/ruled_reader.hpp"

#include "compression/paged/segments.hpp"
#include "compression/zstd.hpp"
#include "crownhead/probe/tablebase.hpp"

namespace crownhead {
namespace {

/// The bit of that number of each of 64 bytes.
std::uint64_t bits_of_bytes(const std::uint8_t* bytes, int bit) {
  std::uint64_t bits = 0;
  for (int first = 0; first < 64; first += 8) {
    const std::uint64_t eight = load_unaligned<std::uint64_t>(bytes + first) >> bit & 0x0101010101010101;
    bits |= eight * 0x0102040810204080 >> 56 << first;
  }
  return bits;
}

/// A word's two planes in a block of scores.
struct ScoreWord {
  ScoreWord(std::uint64_t* block, std::size_t width, std::size_t word)
      : wins(block[word / width * width + word]), holds((&wins)[width]) {}

  std::uint64_t& wins;
  std::uint64_t& holds;
};

OutcomeBits outcomes_in(const Bytes& plane, std::size_t word) {
  return plane.empty() ? OutcomeBits{} : load_unaligned<OutcomeBits>(&plane[word * sizeof(OutcomeBits)]);
}

}  // namespace

File open_ruled_file(const BuildContext& build, const DrawRules& rules, TableId table) {
  std::optional<File> file = File::open_to_read(table_path(build.folder(), build.variant(), table, rules));
  if (!file) throw MissingTable(build.folder(), build.variant(), table, rules);
  return *std::move(file);
}

RuledReader::RuledReader(RuledTables& tables, const SheetName& name, std::shared_ptr<const Journal> journal)
    : build_(tables.build()),
      material_(name.table.material),
      entries_(tables.rules(), material_),
      planes_(tables.rules(), material_),
      layers_(name.entries == Entries::all ? entries_.layers() : 1),
      index_(build_.index(material_)),
      grid_(index_),
      strip_(index_.columns().strip()),
      journal_(std::move(journal)),
      plain_(build_, build_.solved(), material_, nullptr),
      captures_(tables, material_, false),
      notes_(build_.notes(material_)) {
  if (notes_ && layers_ == 1) plain_sheet_ = build_.solved().shelf().use({name.table, name.arrivals});
  for (const Metric metric : {Metric::wdl, Metric::dtc}) {
    if (journal_ || (metric == Metric::dtc && (layers_ == 1 || !entries_.limits().is_ending()))) break;
    File file = open_ruled_file(build_, tables.rules(), {material_, metric});
    RuledFile directory(file, build_.variant(), tables.rules(), {material_, metric});
    files_.emplace(metric, OpenFile{std::move(file), std::move(directory)});
  }
}

std::pair<IndexRange, IndexRange> RuledReader::part_with(TableCell cell) const {
  if (!is_plain(cell)) return plain_.part_with(cell, false);
  return {grid_.rows_of(grid_.block_of(cell)), grid_.columns_of(grid_.block_of(cell))};
}

void RuledReader::make(IndexRange movers, IndexRange waiters, PagedSheet& sheet, const SheetKeeper& keeper) const {
  if (movers.size() * waiters.size() == grid_.cells_per_block() && is_plain({movers.begin, waiters.begin})) {
    const TableCell corner{waiters.begin, movers.begin};
    const Buffer copy(build_.workspace(), sheet.layer_bytes());
    std::copy_n(Pager::Lease(build_.pager()).block(*plain_sheet_, sheet.grid().block_of(corner)), sheet.layer_bytes(),
                copy.as<std::uint8_t>());
    return sheet.store(corner, [&](std::span<std::uint8_t> frame) {
      std::copy_n(copy.as<std::uint8_t>(), frame.size(), frame.begin());
    });
  }
  const RuledCaptures::Scores captures = captures_.play(movers, waiters);
  plain_.read(movers, waiters, [&](const CaptureScores& plain, StripPart part) {
    const std::uint64_t number = grid_.block_of({part.rows.begin, part.column});
    Block block{part, number, journal_ ? RuledBlock::of(journal_->read_block(material_, number)) : RuledBlock{},
                plain.open_cells(part)};
    add_fresh(block, plain, captures.worst);
    if (layers_ > 1 && entries_.limits().is_ending()) add_counts(block, captures);
    while (std::ssize(block.layers) < layers_) add_run(block, static_cast<int>(block.layers.size()));
    keeper.keep_turned(build_, build_.solved().kernels(), Scale::outcomes, block.layers,
                       {part.column, part.rows.begin});
  });
}

Bytes RuledReader::plane(const Block& block, Metric metric, int number) const {
  const std::size_t size = grid_.cells_per_block() / (metric == Metric::wdl ? 4 : 1);
  for (const RuledBlock::Plane& own : block.in_journal.planes) {
    if (own.metric == metric && own.number == number) return decompress(own.frame, size + 1);
  }
  if (journal_) return {};
  const auto& [file, directory] = files_.at(metric);
  const std::optional<std::size_t> stored = directory.find({block.number, number});
  return stored ? directory.read(file, *stored, size) : Bytes{};
}

GridWords RuledReader::add_layer(Block& block) const {
  const IndexRange columns{block.part.column, block.part.column + strip_};
  return {block.layers.emplace_back(build_.workspace(), block.part.rows, columns, chunk_bytes(Scale::outcomes)), strip_,
          2};
}

void RuledReader::add_fresh(Block& block, const CaptureScores& plain, const CaptureScores& captures) const {
  const TableCell corner{block.part.rows.begin, block.part.column};
  const std::size_t width = strip_ / 64;
  const Bytes changes = plane(block, Metric::wdl, 0);
  const bool stands_alone = changes.size() % sizeof(OutcomeBits) != 0;
  std::uint64_t* const results = add_layer(block).all().data();
  std::uint64_t* const plain_results = words_from(plain.base, strip_, 2, corner);
  std::uint64_t* const in_hand = words_from(captures.base, strip_, 2, corner);
  for (std::size_t word = 0; word < block.open.size(); ++word) {
    // Results are as the opponent values them, and the rest as the mover does.
    const ScoreWord before(plain_results, width, word);
    const ScoreWord captured(in_hand, width, word);
    OutcomeBits own = outcomes_in(changes, word);
    if (!stands_alone) own = {own.wins ^ ~before.holds, own.losses ^ before.wins};
    const std::uint64_t open = block.open[word];
    const ScoreWord result(results, width, word);
    result.wins = (own.losses & open) | (~captured.holds & ~open);
    result.holds = (~own.wins & open) | (~captured.wins & ~open);
  }
}

void RuledReader::add_run(Block& block, int run) const {
  const std::span<std::uint64_t> results = add_layer(block).all();
  std::ranges::copy(GridWords(block.layers[planes_.mover.shorter(run)], strip_, 2).all(), results.begin());
  const Bytes changes = plane(block, Metric::wdl, planes_.plane(run, 0));
  for (std::size_t word = 0; word < block.open.size() && !changes.empty(); ++word) {
    const ScoreWord result(results.data(), strip_ / 64, word);
    result.wins ^= outcomes_in(changes, word).losses;
    result.holds ^= outcomes_in(changes, word).wins;
  }
}

void RuledReader::add_counts(Block& block, const RuledCaptures::Scores& captures) const {
  const std::size_t width = strip_ / 64;
  Bytes counts = plane(block, Metric::dtc, 0);
  counts.resize(grid_.cells_per_block());

  // A capture takes one ply.
  const ColumnMasks masks(build_.variant(), index_.columns(), block.layers.front().columns());
  const Grid positions = positions_in(build_.workspace(), index_.rows(), block.part.rows, masks, strip_);
  for (std::size_t word = 0; word < block.open.size(); ++word) {
    const ScoreWord fresh(GridWords(block.layers.front(), strip_, 2).all().data(), width, word);
    std::uint64_t rest = GridWords(positions, strip_, 1).all()[word] & ~block.open[word] & (fresh.wins | ~fresh.holds);
    for (; rest != 0; rest &= rest - 1) counts[64 * word + std::countr_zero(rest)] = 1;
  }
  settle_varying(block, captures, counts);
  const int shortfall = entries_.limits().shortfall();
  for (std::size_t cell = 0; cell < counts.size() && shortfall > 0; ++cell) {
    if (counts[cell] > 0 && is_capped({block.part.rows.begin + cell / strip_, block.part.column + cell % strip_}))
      counts[cell] += shortfall;
  }

  for (int bit = 0; std::ssize(block.layers) < layers_; bit += 2) {
    std::uint64_t* const layer = add_layer(block).all().data();
    for (std::size_t word = 0; word < block.open.size(); ++word) {
      const ScoreWord planes(layer, width, word);
      planes.wins = bits_of_bytes(&counts[64 * word], bit);
      planes.holds = bits_of_bytes(&counts[64 * word], bit + 1);
    }
  }
}

/// Where the count runs on, a forced capture is decided at the first count that decides what it leads to.
void RuledReader::settle_varying(Block& block, const RuledCaptures::Scores& captures, Bytes& counts) const {
  constexpr unsigned draw = 2;
  const Limits& limits = entries_.limits();
  const RuledCaptures::Varying varying = captures_.varying(captures, block.part.rows, block.layers.front().columns());
  for (std::size_t nth = 0; nth < varying.cells.size(); ++nth) {
    const std::size_t cell = grid_.offset_of(varying.cells[nth]);
    const std::uint64_t bit = std::uint64_t{1} << cell % 64;
    if ((block.open[cell / 64] & bit) != 0) continue;
    const ScoreWord fresh(GridWords(block.layers.front(), strip_, 2).all().data(), strip_ / 64, cell / 64);
    const unsigned worst = ((fresh.holds & bit) == 0 ? 1 : 0) | ((fresh.wins & bit) == 0 ? 2 : 0);
    const int most = is_capped(varying.cells[nth]) ? limits.capped_at : limits.ending;
    int count = 1;
    while (count < most && (worst | varying.score(nth, count)) == draw) ++count;
    const unsigned score = worst | varying.score(nth, count);
    counts[cell] = static_cast<std::uint8_t>(score == draw ? 0 : count);
    if ((score & 1) != 0) fresh.holds &= ~bit;
    if ((score & 2) != 0) fresh.wins &= ~bit;
  }
}

bool RuledReader::is_capped(TableCell cell) const {
  if (entries_.limits().cap == Cap::never) return false;
  const SquareSet diagonal = long_diagonal(build_.variant().board());
  const Position position = *index_.unrank(cell);
  return entries_.limits().is_capped(position.white.all().intersects(diagonal),
                                     position.black.all().intersects(diagonal));
}

}  // namespace crownhead
