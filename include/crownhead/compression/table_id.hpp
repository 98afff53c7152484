#pragma once

// A released include path, kept for the programs that use it.
#include "crownhead/indexing/table_id.hpp"
