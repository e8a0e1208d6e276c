#include "support/test.h"
#include "viewer/info.h"

#include <math.h>

static void assert_printed(nf_facts *report, bool json, const char *expected)
{
    char text[256] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_true(nf_facts_print(report, json, stream));
    fclose(stream);
    nf_facts_free(report);
    assert_string_equal(text, expected);
}

TEST(any_file_name_stays_one_json_string)
{
    nf_facts report = {0};
    nf_facts_text(&report, "file", "a\"b\\c\n\xd0\x96\xf0\x9f\x98\x80\xff%s");
    assert_printed(&report, true, "{\"file\": \"a\\\"b\\\\c\\u000a\\u0416\\ud83d\\ude00\\ufffd%s\"}\n");
}

TEST(numbers_are_short_exact_and_always_json)
{
    nf_facts report = {0};
    nf_facts_number(&report, "a", 268468224);
    nf_facts_number(&report, "b", 0.1f);
    nf_facts_number(&report, "c", -1.0 / 3);
    nf_facts_number(&report, "d", NAN);
    assert_printed(&report, true,
                   "{\"a\": 268468224, \"b\": 0.1, \"c\": -0.3333333333333333, \"d\": null}\n");
}

TEST(the_first_fact_of_a_name_stands_and_each_keeps_to_its_line)
{
    nf_facts report = {0};
    nf_facts_number(&report, "width", 3);
    nf_facts_text(&report, "file", "a\nb");
    nf_facts_number(&report, "width", 4);
    assert_printed(&report, false, "width  3\nfile   a?b\n");
}
