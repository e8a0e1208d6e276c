/* Catches what the product logs, at the level of warnings. */
#ifndef NF_TESTS_SUPPORT_LOG_H
#define NF_TESTS_SUPPORT_LOG_H

#include <stdio.h>

typedef struct test_log {
    FILE *file;
    int saved_stderr;
} test_log;

test_log test_log_begin(void);

/* Checks that just one line was logged, with `text` in it; or none, if that is empty. */
void test_log_expect(test_log log, const char *text);

/* Checks that no line has `text` in it. */
void test_log_expect_no(test_log log, const char *text);

#endif
