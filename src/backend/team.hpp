#pragma once

// Many small problems, each solved by one team in a workspace of its own. A team is a block on a
// GPU and a thread on the CPU. All of a team runs the same code, and writes only through these:
//
//   team.each(count, f)          f(i), shared out
//   team.once(f)                 f(), by one member
//   team.sum(count, f)           Σ f(i), for all members
//   team.select(count, out, f)   lists each i with f(i), increasing, and gives all members their
//   count team.lanes(length, f)        f(j) up to padded(length). It alone waits for no other
//   member, and
//                                gives the same j to the same member every time
//   team.sort(items, count, k)   puts the k smallest Ranked first, increasing
//
//   for_each_team(backend, bytes, f)     f(team, i, workspace of bytes[i]) where bytes[i] > 0
//   for_each_call(backend, count, f)     f(backend, i), on the host, on any of the CPU's threads

#include "backend/backend.hpp"
#include "core/ranked.hpp"

#ifdef GOKU_BACKEND_CPU
#include "backend/cpu/team.hpp"
#else
#include "backend/cuda/team.hpp"
#endif
