// The tally is in registers, but one block does everything.
#include <stdio.h>
#include <stdlib.h>

#define CANDIDATES 4
#define TOWNS 32768
#define VOTERS 32

__global__ void count(const int *votes, int *totals, int towns, int voters)
{
    if (blockIdx.x > 0)
        return;
    for (int town = threadIdx.x; town < towns; town += blockDim.x) {
        int tally[CANDIDATES];
        for (int c = 0; c < CANDIDATES; c++)
            tally[c] = 0;

        for (int voter = 0; voter < voters; voter++) {
            int vote = votes[voter * towns + town];
            for (int c = 0; c < CANDIDATES; c++)
                tally[c] += vote == c;
        }

        for (int c = 0; c < CANDIDATES; c++)
            totals[c * towns + town] = tally[c];
    }
}

int main()
{
    static int votes[VOTERS * TOWNS], totals[CANDIDATES * TOWNS];
    for (int i = 0; i < VOTERS * TOWNS; i++)
        votes[i] = rand() % CANDIDATES;

    int *d_votes, *d_totals;
    cudaMalloc(&d_votes, sizeof votes);
    cudaMalloc(&d_totals, sizeof totals);
    cudaMemcpy(d_votes, votes, sizeof votes, cudaMemcpyHostToDevice);
    count<<<TOWNS / 256, 256>>>(d_votes, d_totals, TOWNS, VOTERS);
    cudaMemcpy(totals, d_totals, sizeof totals, cudaMemcpyDeviceToHost);

    printf("Town 0:");
    for (int c = 0; c < CANDIDATES; c++)
        printf(" %d", totals[c * TOWNS]);
    printf("\n");
    cudaFree(d_votes);
    cudaFree(d_totals);
    return 0;
}
