// The names and meanings of the options that read a table, as in <ogive/option_table.h>.
#pragma once

#include <ogive/option_table.h>
#include <ogive/read.h>
#include <ogive/table.h>

namespace ogive {

template <class Visit>
void for_each_option(Roles& roles, const Visit& visit) {
  visit("label", "The column to predict; several for linear regression or fractional labels",
        roles.labels);
  visit("weight", "A column of row weights, which count as frequencies", roles.weight);
  visit("offset", "A column that is added to the score; one for each class or target",
        roles.offsets);
  visit("cluster", "A column that groups the rows, for clustered standard errors", roles.cluster);
  visit("ignore", "Columns to leave out", roles.ignore);
  visit("only", "Use these columns as features, and no others", roles.only);
  visit("keep", "Use these columns though they look like identifiers or free text", roles.keep);
  visit("categorical", "Columns whose values are levels, even if they are numbers",
        roles.categorical);
  visit("text", "Columns to turn into word counts", roles.text);
  visit("hash-bits", "Hash words, and levels or LIBSVM indices past 2^N, into 2^N buckets",
        roles.hash_bits);
}

template <class Visit>
void for_each_option(ReadOptions& options, const Visit& visit) {
  visit("format", "Format of the data", options.format);
  visit("header", "Whether the first row names the columns", options.header);
  visit("separator", "One character, tab, or space for any run of blanks", options.separator);
  visit("decimal", "The decimal mark: . or ,", options.decimal);
  visit("encoding", "A character encoding, such as windows-1252", options.encoding);
  visit("skip-lines", "The number of lines above the table", options.skip_lines);
  visit("memory", "Keep within this size, such as 512M, by using temporary files", options.memory);
}

}  // namespace ogive
