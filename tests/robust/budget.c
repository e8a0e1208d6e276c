#include "robust/budget.h"

#include "support/test.h"

#include <sys/resource.h>

enum { CPU_SECONDS = 60, KIBIBYTES = 512 << 10 };

void test_budget_start(void)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
}

void test_budget_check(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    assert_in_range(usage.ru_maxrss, 0, KIBIBYTES);
}
