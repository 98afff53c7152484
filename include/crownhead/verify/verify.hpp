#pragma once

// A released include path, kept for the programs that use it.
#include "crownhead/analysis/find.hpp"
#include "crownhead/generator/options.hpp"
#include "crownhead/verify/verifier.hpp"
