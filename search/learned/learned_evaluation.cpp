#include "search/learned/learned_evaluation.hpp"

namespace crownhead::searching {
namespace {

/// A row is then one line of the processor's cache. Twice the width gave no smaller proofs.
constexpr unsigned width = 16;

// Besides the pieces and their pairs, a position has a row for each of three counts, at each lead in pieces.
constexpr int most_lead = 4;
constexpr int most_pieces_counted = 15;
constexpr int most_kings_counted = 5;
constexpr int first_row_of_kings = most_pieces_counted + 1;
constexpr int first_row_of_tempo = first_row_of_kings + (most_kings_counted + 1) * (most_kings_counted + 1);
constexpr int rows_of_a_lead = first_row_of_tempo + 4;

}  // namespace

/// Lists a position's rows.
class LearnedEvaluation::Rows {
 public:
  Rows(const LearnedEvaluation& evaluation, const Position& position) {
    const Colour waiter = opponent(position.to_move);
    evaluation.features_.add(features_, position.mover(), true, position.to_move);
    evaluation.features_.add(features_, position.waiter(), false, waiter);

    const int own = position.mover().all().size();
    const int other = features_.count - own;
    const auto kings = [](const Army& army) { return std::min(army.kings.size(), most_kings_counted); };
    const bool is_threatened = evaluation.can_capture_.by(position, waiter);
    first_ =
        evaluation.features_.count() + rows_of_a_lead * (std::clamp(own - other, -most_lead, most_lead) + most_lead);
    counts_ = {std::min({own, other, most_pieces_counted}),
               first_row_of_kings + (most_kings_counted + 1) * kings(position.mover()) + kings(position.waiter()),
               first_row_of_tempo + 2 * features_.parity + (is_threatened ? 1 : 0)};
  }

  template <class Visit>
  void operator()(Visit visit) const {
    ModelRows::for_each_pair(features_, visit);
    for (const int count : counts_) visit(first_ + count);
  }

 private:
  ModelRows::FeaturesOf<max_squares> features_;
  unsigned first_;
  std::array<int, 3> counts_;
};

LearnedEvaluation::LearnedEvaluation(const Variant& variant)
    : variant_(variant),
      can_capture_(variant_),
      features_(variant, {{.kings = 1, .men = 1}, {.kings = 1, .men = 1}}),
      network_(features_, features_.count() + (2 * most_lead + 1) * rows_of_a_lead, width, Network::most_outputs) {}

Network::Values LearnedEvaluation::odds(const Position& position) const {
  return with_best_instructions([&](auto set) {
    const Rows rows(*this, position);
    return network_.values<width, decltype(set)::value>(std::cref(rows));
  });
}

Prospects LearnedEvaluation::prospects(const Position& position) const {
  const Network::Values values = odds(position);
  const auto work = [&](int which) { return Prospects::hopeless * logistic(values[which]); };
  return {work(0), work(1), work(2), work(3), logistic(values[4])};
}

int LearnedEvaluation::score(const Position& position) const {
  constexpr float surest = 20;
  return static_cast<int>(120 * std::clamp(odds(position)[4], -surest, surest));
}

void LearnedEvaluation::study(const Position& position, const Prospects& better, float rate) {
  const auto slopes = [&](const Network::Values& values) {
    const auto miss = [&](int which, float work) { return logistic(values[which]) - work / Prospects::hopeless; };
    return std::optional<Network::Values>({miss(0, better.win), miss(1, better.no_win), miss(2, better.no_loss),
                                           miss(3, better.loss), logistic(values[4]) - better.points});
  };
  with_best_instructions([&](auto set) {
    const Rows rows(*this, position);
    network_.study<width, decltype(set)::value>(std::cref(rows), rate, slopes);
  });
}

}  // namespace crownhead::searching
