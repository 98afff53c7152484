#include "compression/learned/learned_codec.hpp"

namespace crownhead {

BlockValues decode_learned_block(const Model& model, const EncodedBlock& block, const BlockPlace& place) {
  const auto layout = ByteReader(block.bytes).read<LearnedLayout>();
  Bytes padded = block.bytes;
  padded.resize(padded.size() + sizeof(std::uint64_t));
  const auto part = [&](Segments::Extent extent) {
    ByteReader reader(ByteSpan(padded).first(block.bytes.size()));
    reader.take(extent.offset);
    return reader.take(extent.size);
  };
  const Segments segments = layout.segments();
  std::vector<Corrections> corrections;
  for (unsigned nth = 0; layout.sure_level() > 0 && nth < segments.count; ++nth) {
    const ByteSpan mark = part({segments.mark_of(nth), Segments::mark_bytes});
    corrections.emplace_back(part(segments.extent_of(nth, mark.data())), layout);
  }

  const auto corrections_of = [layout, all = corrections.data()](Guess guess) -> const Corrections& {
    return all[layout.segment_of(guess.cell())];
  };

  BlockValues values(place.shape(), model.subject() == Subject::distances ? Metric::dtw : Metric::wdl);
  model.forecast(place, [&](unsigned row, std::span<const Forecast> forecasts) {
    with_subject(model.subject(), [&](auto subject) {
      // Most questions are first ones, and those of a row are judged together.
      const std::uint32_t first_cell = row << values.shape.column_shift;
      std::array<Guess, Axis::wide_strip> guesses;
      std::array<bool, Axis::wide_strip> first_is_wrong{};
      std::size_t count = 0;
      place.for_each_stored(row, [&](unsigned column) {
        guesses[count] = Guess::at(first_cell + column, first_question(subject, forecasts[column]));
        count += guesses[count].level() < layout.sure_level() ? 1 : 0;
      });
      judge({guesses.data(), count}, corrections_of,
            [&](Guess guess, bool is_wrong) { first_is_wrong[guess.cell() - first_cell] = is_wrong; });
      place.for_each_stored(row, [&](unsigned column) {
        const std::uint32_t cell = first_cell + column;
        values.set(cell, value_by_questions(subject, forecasts[column], [&](const Question& question) {
                     return question.round == 0 ? question.guess() != first_is_wrong[column]
                                                : true_answer(question, layout, cell, corrections_of);
                   }));
      });
    });
  });
  return values;
}

}  // namespace crownhead
