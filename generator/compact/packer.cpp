#include "generator/compact/packer.hpp"

#include <fmt/format.h>

#include "compression/learned/learned_codec.hpp"
#include "compression/paged/paged_file.hpp"
#include "crownhead/platform/parallel.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "generator/compact/course.hpp"
#include "generator/compact/trainer.hpp"
#include "generator/solver/expansion.hpp"

namespace crownhead {
namespace {

constexpr std::uint64_t blocks_per_patch = 256;
constexpr std::uint64_t blocks_to_survey = 1024;
/// Tells a packer's journal from a solver's. Change it with the meaning of the records.
constexpr std::uint64_t journal_layout = 0xC0'0001;

/// Shares of a table's time.
constexpr double share_of_expanding = 0.3;
constexpr double share_of_training = 0.5;
constexpr double share_of_encoding = 0.3;

/// Packs one table. In the journal, its model is one more block after the last, in a patch of its own.
class Packer {
 public:
  Packer(BuildContext& build, TableId id, File standard, Journal& journal, ShareListener listener)
      : build_(build),
        id_(id),
        journal_(journal),
        listener_(std::move(listener)),
        source_(std::move(standard), build.variant(), id, build.index(id.material)),
        count_(source_.table().block_count()),
        form_(id.metric == Metric::wdl ? compact_outcome_form(id.material) : source_.table().form()),
        is_forced_(build.options().samples_for_every_model > 0) {}

  void run() {
    journal_.resume(journal_layout, {count_ + 1, count_ + 1});
    if (!journal_.has_patch(patch_of(count_))) finish_patch(count_, {{count_, journal_.store({{}, train()})}});
    Bytes model = journal_.read_block(id_.material, count_).bytes;
    if (!model.empty()) model_.emplace(build_.variant(), id_.material, subject(), model);
    encode_all();

    std::uint64_t bytes = model.size();
    for (std::uint64_t block = 0; block < count_; ++block) bytes += journal_.size_of(id_.material, block);
    TableContents contents{form_, source_.table().tally(), count_, {}, compact_format, model};
    contents.block_at = [&](std::uint64_t block) { return journal_.read_block(id_.material, block); };
    if (model_ && !is_forced_ && bytes >= survey().most_worth_writing) {
      contents.model = {};
      contents.block_at = [&](std::uint64_t block) { return Block(*this, block).unlearned; };
    }
    write_table_file(path(), build_.variant(), id_, contents, [&](const File& draft) { read_back(draft); });
  }

 private:
  /// A block's values, less those that the form leaves out, and how it is coded without a model.
  struct Block {
    Block(const Packer& packer, std::uint64_t number)
        : unlearned(packer.source_.read(number)),
          stored(unlearned.bytes.empty() ? CellMask{} : packer.source_.stored_cells(number)),
          values(packer.source_.decode(unlearned, number, stored)) {
      if (unlearned.bytes.empty() || packer.form_ == packer.source_.table().form()) return;
      EncodedBlock recoded = encode_paged_block(values, stored, packer.form_);
      if (recoded.bytes.size() < unlearned.bytes.size()) unlearned = std::move(recoded);
    }

    EncodedBlock unlearned;
    CellMask stored;
    BlockValues values;
  };

  /// From a sample of the blocks, or all of them if they are few.
  struct Survey {
    double bytes_to_learn;
    /// A model and its blocks must take less than this, which is never more than the standard blocks do.
    std::uint64_t most_worth_writing;
  };

  [[nodiscard]] std::filesystem::path path() const { return table_path(build_.folder(), build_.variant(), id_); }
  [[nodiscard]] Subject subject() const { return subject_of(id_.metric, form_); }
  [[nodiscard]] bool is_worth_learning(const EncodedBlock& block) const {
    return block.bytes.size() >= (is_forced_ ? 1 : Course::least_bytes_to_learn(count_));
  }

  [[nodiscard]] std::uint64_t patch_of(std::uint64_t block) const {
    const std::uint64_t patch = block == count_ ? 0 : 1 + block / blocks_per_patch;
    return 2 * patch + (id_.material == pair_of(id_.material) ? 0 : 1);
  }
  void finish_patch(std::uint64_t first, std::vector<std::pair<std::uint64_t, StoredBlock>> blocks) {
    const PatchOutput output{id_.material, {}, std::move(blocks)};
    journal_.finish_patch(patch_of(first), {&output, 1});
  }

  [[nodiscard]] const Survey& survey() {
    if (survey_) return *survey_;
    const std::uint64_t sampled = std::min(count_, blocks_to_survey);
    std::atomic<std::uint64_t> all = 0;
    std::atomic<std::uint64_t> to_learn = 0;
    parallel_for(sampled, [&](std::size_t nth) {
      build_.check_stop();
      const Block block(*this, sampled == count_ ? nth : scrambled(nth) % count_);
      all += block.unlearned.bytes.size();
      if (is_worth_learning(block.unlearned)) to_learn += block.unlearned.bytes.size();
    });
    const TableFile& table = source_.table();
    const std::uint64_t front = table.header().directory_offset + (count_ + 1) * sizeof(BlockEntry);
    const std::uint64_t standard = PagedFile::stream_size(table) - front;
    survey_ = {static_cast<double>(to_learn * count_) / static_cast<double>(sampled),
               std::min(standard, all * count_ / sampled)};
    return *survey_;
  }

  /// Returns the model compressed; empty if the table gets none.
  [[nodiscard]] Bytes train() {
    if (id_.metric != Metric::wdl && form_ != Form::losses) return {};
    const ModelRows rows(build_.variant(), id_.material);
    const Course course = is_forced_
                              ? Course{build_.options().width_of_every_model, build_.options().samples_for_every_model}
                              : Course::of(rows, subject(), survey().bytes_to_learn);
    std::vector<std::uint64_t> blocks;
    for (std::uint64_t block = 0; course.width > 0 && block < count_; ++block) {
      build_.check_stop();
      if (is_worth_learning(source_.read(block))) blocks.push_back(block);
    }
    if (blocks.empty()) return {};

    const Workspace::Reservation room(build_.workspace(),
                                      Lesson::most_bytes + Trainer::memory_bytes(rows, course.width));
    return fit(rows, course, std::move(blocks)).compressed();
  }

  [[nodiscard]] ModelWeights fit(const ModelRows& rows, Course course, std::vector<std::uint64_t> blocks) const {
    Lessons lessons(source_, build_.variant(), std::move(blocks),
                    std::min<std::uint64_t>(Lesson::most_samples, course.samples));
    const Lesson* lesson = &lessons.next();
    Trainer trainer(rows, subject(), course.width, course.samples, *lesson);
    // A few odd tables have hardly a stored cell, and must not keep their trainer waiting for ever.
    for (std::uint64_t drawn = 0;; lesson = &lessons.next()) {
      build_.check_stop();
      listener_(share_of_training * trainer.share_done());
      trainer.study(*lesson);
      drawn += lesson->samples.size();
      if (trainer.is_done() || drawn >= 64 * course.samples) return trainer.rounded();
    }
  }

  [[nodiscard]] EncodedBlock encode(std::uint64_t number) const {
    Block block(*this, number);
    if (!model_ || !is_worth_learning(block.unlearned)) return std::move(block.unlearned);
    std::optional<EncodedBlock> learned =
        encode_learned_block(*model_, block.values, source_.place(number, block.stored));
    return learned && (is_forced_ || learned->bytes.size() < block.unlearned.bytes.size()) ? *std::move(learned)
                                                                                           : std::move(block.unlearned);
  }

  /// Calls `work(first, count)` for the blocks of each patch, and tells how far it is between two shares of the table.
  void for_each_patch(double from, double to, const std::function<void(std::uint64_t, std::size_t)>& work) const {
    for (std::uint64_t first = 0; first < count_; first += blocks_per_patch) {
      listener_(from + (to - from) * static_cast<double>(first) / static_cast<double>(count_));
      work(first, std::min(blocks_per_patch, count_ - first));
    }
  }

  void encode_all() {
    for_each_patch(share_of_training, share_of_training + share_of_encoding,
                   [&](std::uint64_t first, std::size_t count) {
                     if (journal_.has_patch(patch_of(first))) return;
                     std::vector<std::pair<std::uint64_t, StoredBlock>> blocks(count);
                     parallel_for(count, [&](std::size_t nth) {
                       build_.check_stop();
                       blocks[nth] = {first + nth, journal_.store(encode(first + nth))};
                     });
                     finish_patch(first, std::move(blocks));
                   });
  }

  [[nodiscard]] bool reads_alike(const BlockReader& copy, std::uint64_t number) const {
    const EncodedBlock old_bytes = source_.read(number);
    const EncodedBlock new_bytes = copy.read(number);
    if (new_bytes.bytes == old_bytes.bytes && new_bytes.uniform == old_bytes.uniform) return true;
    const CellMask stored = source_.stored_cells(number);
    const BlockValues before = source_.decode(old_bytes, number, stored);
    const BlockValues after = copy.decode(new_bytes, number, stored);
    for (std::size_t word = 0; word < stored.size(); ++word) {
      const OutcomeBits was = before.outcomes[word];
      const OutcomeBits is = after.outcomes[word];
      if (is.losses != was.losses || (form_ == Form::losses ? (is.wins & ~was.wins) != 0 : is.wins != was.wins))
        return false;
      for (std::uint64_t rest = after.steps ? is.decided() : 0; rest != 0; rest &= rest - 1) {
        const std::size_t cell = 64 * word + std::countr_zero(rest);
        if (before.steps[cell] != after.steps[cell]) return false;
      }
    }
    return true;
  }

  void read_back(const File& draft) const {
    const BlockReader copy(File::open_to_read(draft.path()).value(), build_.variant(), id_, source_.index());
    for_each_patch(share_of_training + share_of_encoding, 1, [&](std::uint64_t first, std::size_t count) {
      parallel_for(count, [&](std::size_t nth) {
        build_.check_stop();
        if (reads_alike(copy, first + nth)) return;
        journal_.remove();
        throw StorageError(
            fmt::format("the compact form of {} reads back wrongly in block {}, so the table stays as it "
                        "was; the machine's memory or disk may be at fault",
                        path().string(), first + nth));
      });
    });
  }

  BuildContext& build_;
  TableId id_;
  Journal& journal_;
  ShareListener listener_;
  BlockReader source_;
  std::uint64_t count_;
  Form form_;
  bool is_forced_;
  std::optional<Survey> survey_;
  std::optional<Model> model_;
};

/// A table of an older format goes by way of the standard form, which never takes the place of a compact one.
void compact_table(BuildContext& build, TableId id, Journal& journal, const ShareListener& listener) {
  const TableFile old = table_of(build, id);
  if (old.header().version == compact_format) return;
  const bool is_compact = old.header().is_compact();
  if (!is_compact && !old.header().is_paged()) recode_table(build, id, [&](double) { listener(0); });
  const std::filesystem::path standard = is_compact ? journal.interim_path(id.material) : old.path();
  const double before = is_compact ? share_of_expanding : 0;
  if (is_compact && !std::filesystem::exists(standard)) {
    expand_table(build, id.material, standard, journal, [&](double share) { listener(before * share); });
  }
  std::optional<File> file = File::open_to_read(standard);
  if (!file) throw MissingTable(build.folder(), build.variant(), id);
  Packer(build, id, *std::move(file), journal, [&](double share) { listener(before + (1 - before) * share); }).run();
}

}  // namespace

void compact_pair(BuildContext& build, TableId pair, Journal& journal, const ShareListener& listener) {
  journal.mark_as_packing();
  std::vector<Material> materials = materials_of(pair.material);
  // An implied table rests on the wins of its swapped one, which that may be about to drop.
  if (table_of(build, {materials.back(), pair.metric}).form() == Form::implied) std::ranges::reverse(materials);
  for (double done = 0; const Material material : materials) {
    // The side with fewer pieces has nearly all the losses, and so nearly all the work.
    const int lead = material.mover.size() - material.waiter.size();
    const double part = lead == 0 ? 1.0 / static_cast<double>(materials.size()) : lead < 0 ? 0.8 : 0.2;
    compact_table(build, {material, pair.metric}, journal, [&](double share) { listener(done + share * part); });
    build.tidy();
    done += part;
  }
}

}  // namespace crownhead
