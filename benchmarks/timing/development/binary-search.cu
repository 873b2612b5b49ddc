// For each key, the number of table entries that are smaller than it.
#include "../timing.cuh"

constexpr int keys = size_or_small(1 << 22, 512);
constexpr int large = size_or_small(1 << 24, 4096);
constexpr int small = 2048;
constexpr int tiny = 64;

__device__ int count_smaller(const int* table, int length, int key) {
    int low = 0;
    int high = length;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (table[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

__global__ void random_keys(const int* table, const int* key, int* position) {
    position[global_thread()] = count_smaller(table, large, key[global_thread()]);
}

__global__ void sorted_keys(const int* table, const int* key, int* position) {
    position[global_thread()] = count_smaller(table, large, key[global_thread()]);
}

__global__ void table_in_shared(const int* table, const int* key, int* position) {
    __shared__ int copy[small];
    for (unsigned i = threadIdx.x; i < small; i += blockDim.x) copy[i] = table[i];
    __syncthreads();
    position[global_thread()] = count_smaller(copy, small, key[global_thread()] % (3 * small));
}

__global__ void linear_search(const int* table, const int* key, int* position) {
    const int wanted = key[global_thread()] % (3 * tiny);
    int count = 0;
    while (count < tiny && table[count] < wanted) ++count;
    position[global_thread()] = count;
}

int main() {
    const Array<int> table(large, [](int i) { return 3 * i; });
    const Array<int> random(keys, [](int i) { return random_bits(i) % (3 * large); });
    const Array<int> sorted(keys, [](int i) { return i * (3 * large / keys); });
    Array<int> position(keys);
    const auto place = [](int key) { return (key + 2) / 3; };

    random_keys<<<keys / 256, 256>>>(table.device(), random.device(), position.device());
    check(
        "random_keys", position, [&](int i) { return place(random[i]); }, 0);
    sorted_keys<<<keys / 256, 256>>>(table.device(), sorted.device(), position.device());
    check(
        "sorted_keys", position, [&](int i) { return place(sorted[i]); }, 0);
    table_in_shared<<<keys / 512, 512>>>(table.device(), random.device(), position.device());
    check(
        "table_in_shared", position, [&](int i) { return place(random[i] % (3 * small)); }, 0);
    linear_search<<<keys / 128, 128>>>(table.device(), random.device(), position.device());
    check(
        "linear_search", position, [&](int i) { return place(random[i] % (3 * tiny)); }, 0);
}
