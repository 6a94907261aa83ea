#include "linalg/eigen/small_components.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Where the matrices of the components of one size lie. The component at place k of the list has
/// size² cells from origin + k·size².
struct MatrixPlaces {
  Index size;
  Index origin;
};

/// Completes the batch's matrices, which so far hold only −w off the diagonal. It adds the degrees,
/// scales by the mass, and lifts the eigenvalue 0 of the constant vector above all others, so that
/// a λ₂ as small as the rounding error cannot mix with that eigenvalue. A row of padding has only
/// its diagonal entry, which is the same lifted value.
void complete_laplacians(Backend& backend, const SpectrumBatch& batch, const Components& components,
                         const Buffer<double>& mass) {
  const Index size = batch.size;
  const auto cells = batch.vectors;
  const auto listed = batch.components;
  const auto root_mass = tabulate<double>(backend, batch.values.size(), [=] GOKU_DEVICE(Index row) {
    const Index c = listed[row / size];
    if (row % size >= components.size(c)) return 0.0;
    double degree = 0;
    for (Index k = 0; k < size; ++k) degree -= cells[row * size + k];
    cells[row * size + row % size] = degree;
    return mass.empty()
               ? 1.0
               : std::sqrt(mass[components.members[components.rows.begin(c) + row % size]]);
  });
  const auto lift = tabulate<double>(backend, listed.size(), [=] GOKU_DEVICE(Index k) {
    const Index padding = k * size + components.size(listed[k]);
    double most = 0;
    double total = 0;
    for (Index row = k * size; row < padding; ++row) {
      most = larger(most, cells[row * size + row % size] / square(root_mass[row]));
      total += square(root_mass[row]);
    }
    for (Index row = padding; row < (k + 1) * size; ++row)
      cells[row * size + row % size] = 3 * most;
    return 3 * most / total;
  });
  for_each(backend, cells.size(), [=] GOKU_DEVICE(Index cell) {
    const Index k = cell / (size * size);
    const double scale = root_mass[cell / size] * root_mass[k * size + cell % size];
    if (scale > 0) cells[cell] = cells[cell] / scale + lift[k] * scale;
  });
}

}  // namespace

SmallSpectra small_spectra(Backend& backend, const Edges& edges, const Components& components,
                           const DenseRequest& request) {
  const Index max_size = larger<Index>(2, smaller(request.max_size, edges.nodes));
  const auto listed = request.among ? *request.among : sequence(backend, components.count());
  // first[s] is where the components of size s start in the list.
  const std::vector<Index> first =
      download(backend, tabulate<Index>(backend, max_size + 2, [=] GOKU_DEVICE(Index size) {
                 return partition_point(0, listed.size(),
                                        [&](Index k) { return components.size(listed[k]) < size; });
               }));
  SmallSpectra out{{}, first.back()};
  if (out.first_large == first[2]) return out;

  // The largest size that has no batch yet starts one, and the sizes just under it are padded to
  // join that batch.
  std::vector<MatrixPlaces> host_places(max_size + 1);
  Index cell_count = 0;
  for (Index size = max_size; size >= 2; --size) {
    if (first[size] == first[size + 1]) continue;
    const Index least = larger<Index>(2, Index(std::ceil(double(size) / kTuning.dense_padding)));
    const Index count = first[size + 1] - first[least];
    out.batches.push_back(
        {size, listed.slice(first[least], count), allocate<double>(backend, count * size), {}});
    std::fill(host_places.begin() + least, host_places.begin() + size + 1,
              MatrixPlaces{size, cell_count - first[least] * size * size});
    // cuSOLVER gets each batch on a 256-byte boundary.
    cell_count += divide_up(count * size * size, 32) * 32;
    size = least;
  }
  const auto places = upload(backend, host_places.data(), max_size + 1);
  const auto cells = filled(backend, cell_count, 0.0);
  const auto place = places_in(backend, components.members, edges.nodes);
  const auto list_place = request.among ? places_in(backend, listed, components.count()) : listed;
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Index c = components.of[edges.u[e]];
    if (components.size(c) > max_size || list_place[c] == kNone) return;
    const MatrixPlaces own = places[components.size(c)];
    double* matrix = &cells[own.origin + list_place[c] * square(own.size)];
    const Index a = place[edges.u[e]] - components.rows.begin(c);
    const Index b = place[edges.v[e]] - components.rows.begin(c);
    matrix[a * own.size + b] = matrix[b * own.size + a] = -edges.w[e];
  });

  for (SpectrumBatch& batch : out.batches) {
    const Index skipped = batch.components.data() - listed.data();
    batch.vectors = cells.slice(host_places[batch.size].origin + skipped * square(batch.size),
                                batch.values.size() * batch.size);
    complete_laplacians(backend, batch, components, request.mass);
    backend.diagonalize(batch.size, batch.vectors, batch.values, request.vectors);
    backend.solves.note_path(SolverPath::dense, batch.size);
  }
  return out;
}

}  // namespace goku::GOKU_BACKEND
