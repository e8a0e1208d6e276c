/* Words and numbers in Netpbm's formats, Radiance headers and ASCII grids. Any white space separates them,
 * and # starts a comment. */
#ifndef NF_CODEC_WORDS_H
#define NF_CODEC_WORDS_H

#include "base/file.h"

typedef struct nf_text {
    const char *at, *end;
} nf_text;

/* A whole file, without its byte-order mark. */
nf_text nf_text_of(nf_bytes file);

/* Control characters count too, such as the Ctrl-Z that ends a DOS file. */
static inline bool nf_text_is_space(char character)
{
    return (unsigned char)character <= ' ';
}

static inline const char *nf_text_line_end(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

/* Takes the next word, which is empty at the end of the text. */
static inline nf_text nf_text_word(nf_text *text)
{
    const char *at = text->at, *end = text->end;
    while (at < end && (nf_text_is_space(*at) || *at == '#'))
        at = *at == '#' ? nf_text_line_end(at, end) : at + 1;
    const char *start = at;
    while (at < end && !nf_text_is_space(*at) && *at != '#')
        at++;
    text->at = at;
    return (nf_text){start, at};
}

/* Compares without regard to case. */
bool nf_text_is(nf_text word, const char *expected);

/* The whole word must be a number, with a decimal point or comma, or "nan". */
bool nf_text_number(nf_text word, double *number);

/* For "%.*s" in a message. */
int nf_text_shown(nf_text word);

/* How many bytes of `rest` lie between a header's last word and its binary samples: one, or two from a writer
 * in Windows' text mode. Gives 0 and an error where that mode has lengthened the samples too. */
size_t nf_text_header_gap(nf_text rest, size_t sample_bytes, nf_error *error);

#endif
