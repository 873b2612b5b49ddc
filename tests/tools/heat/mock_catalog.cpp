#include "catalog.hpp"

const heat::Catalog heat::catalog = {true,
                                     "./mock-cmake",
                                     {{"simulated", "sim", "good", ""},
                                      {"absent", "cpu", "good", "needs a toolchain"},
                                      {"broken", "cpu", "broken", ""},
                                      {"crashes", "cpu", "crashes", ""},
                                      {"exits", "cpu", "exits", ""},
                                      {"wrong", "cpu", "wrong", ""},
                                      {"good", "cpu", "good", ""}}};
