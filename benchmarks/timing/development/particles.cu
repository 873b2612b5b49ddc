// Data layout: the kinetic energy of particles that have 8 fields, of which 4 are used.
#include "../timing.cuh"

constexpr int count = size_or_small(1 << 22, 1024);
constexpr int few = size_or_small(1 << 15, 256);
constexpr int fields = 8;

__host__ __device__ float energy_of(const float* particle, int stride) {
    const float x = particle[stride];
    const float y = particle[2 * stride];
    const float z = particle[3 * stride];
    return 0.5F * particle[0] * (x * x + y * y + z * z);
}

__global__ void array_of_structures(const float* data, float* energy) {
    energy[global_thread()] = energy_of(&data[global_thread() * fields], 1);
}

__global__ void structure_of_arrays(const float* data, float* energy) {
    energy[global_thread()] = energy_of(&data[global_thread()], count);
}

__global__ void few_particles(const float* data, float* energy) {
    energy[global_thread()] = energy_of(&data[global_thread()], count);
}

__global__ void four_threads_per_block(const float* data, float* energy) {
    energy[global_thread()] = energy_of(&data[global_thread()], count);
}

int main() {
    const Array<float> data(count * fields, random_fraction);
    Array<float> energy(count);
    Array<float> few_energies(few);
    const auto in_arrays = [&](int i) { return energy_of(&data[i], count); };

    array_of_structures<<<count / 256, 256>>>(data.device(), energy.device());
    check("array_of_structures", energy, [&](int i) { return energy_of(&data[i * fields], 1); });
    structure_of_arrays<<<count / 1024, 1024>>>(data.device(), energy.device());
    check("structure_of_arrays", energy, in_arrays);
    few_particles<<<few / 128, 128>>>(data.device(), few_energies.device());
    check("few_particles", few_energies, in_arrays);
    four_threads_per_block<<<count / 4, 4>>>(data.device(), energy.device());
    check("four_threads_per_block", energy, in_arrays);
}
