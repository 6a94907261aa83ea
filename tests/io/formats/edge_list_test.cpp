#include <zlib.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "io/census.hpp"
#include "io/graph_writer.hpp"
#include "io/repeats.hpp"
#include "io/tables/matching.hpp"
#include "io/tables/pair_file.hpp"
#include "io/text/column_names.hpp"
#include "tests/io/file_test.hpp"
#include "tests/io/npy_bytes.hpp"

namespace goku::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// As "u|v|weight", in the file's order.
std::vector<std::string> edges_of(const GraphFile& graph) {
  std::vector<std::string> edges;
  for (std::size_t i = 0; i < graph.sources.size(); ++i) {
    std::ostringstream edge;
    edge << graph.name(graph.sources[i]) << '|' << graph.name(graph.targets[i]) << '|'
         << (graph.weights.empty() ? 1 : graph.weights[i]);
    edges.push_back(edge.str());
  }
  return edges;
}

class EdgeList : public FileTest {
 protected:
  GraphFile read(std::string_view text, const ReadOptions& options = {}) {
    return read_graph(write("g", text), options);
  }
  std::string refusal_of(std::string_view text, const ReadOptions& options = {}) {
    return refusal([&] { read(text, options); });
  }
  GraphFile round_trip(const GraphFile& graph, std::string_view name) {
    OutputFile file(path(name));
    warnings_ = write_graph(file, graph.view(), graph);
    file.commit();
    return read_graph(path(name));
  }
  std::string gzip(std::string_view text) {
    gzFile file = gzopen(path("packed").c_str(), "wb");
    gzwrite(file, text.data(), text.size());
    gzclose(file);
    return contents("packed");
  }

  std::vector<std::string> warnings_;
};

TEST_F(EdgeList, ReadsNamesInAnyDialect) {
  for (const char* text : {"New York,東京,2\n東京,Zoë,0.5\n", "New York\t東京\t2\n東京\tZoë\t0.5\n",
                           "\"New York\" 東京 2\n東京 Zoë 0.5\n",
                           "sep=;\r\nvon;nach;Weight\r\nNew York;東京;2\r\n東京;Zoë;0,5\r\n"}) {
    const GraphFile graph = read(text);
    EXPECT_THAT(edges_of(graph), ElementsAre("New York|東京|2", "東京|Zoë|0.5")) << text;
    EXPECT_THAT(graph.names, ElementsAre("New York", "Zoë", "東京"));
    EXPECT_THAT(graph.warnings, IsEmpty());
  }
  EXPECT_THAT(read("007 7\n-1 7\n", {.names = true}).names, ElementsAre("-1", "007", "7"));
  EXPECT_THAT(refusal_of("ann bob\nbob Zo\xEB\n"), HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(refusal_of("a,b\nb,\"c\n"), HasSubstr("g:2: a quoted field must end"));
  EXPECT_THAT(refusal_of("a,b\n#REF!,c\n"), HasSubstr("g:2: the node id \"#REF!\""));
}

TEST_F(EdgeList, TellsAHeaderFromAnEdgeOfNamesOrWarns) {
  EXPECT_THAT(edges_of(read("Source,Target\nann,bob\n")), ElementsAre("ann|bob|1"));
  EXPECT_EQ(read("node1 node2\nnode2 node3\n").sources.size(), 2U);
  EXPECT_THAT(read("bait prey\nann bob\n").warnings, ElementsAre(HasSubstr("g:1: \"bait\" and")));
  EXPECT_THAT(read("a b\n#c b\nb d\n").warnings, ElementsAre(HasSubstr("g:2: This line was")));
  EXPECT_THAT(read("a b\nb A\n").warnings, ElementsAre(HasSubstr("letter case")));
  EXPECT_THAT(read("a b,c\nc,a\u00A0b\n").warnings, ElementsAre(HasSubstr("or spaces")));
}

TEST_F(EdgeList, NoticesWhatJoiningFilesLeavesAmongNames) {
  const char* text = "source,target\na,b\nsource,target\nb,c\n";
  EXPECT_THAT(read(text).warnings, ElementsAre(HasSubstr("g:1: This line was read as an edge")));
  EXPECT_THAT(refusal_of(text, {.columns = {"source", "target"}}),
              HasSubstr("g:3: this line repeats the header"));
  EXPECT_THAT(read("a,b\n\uFEFFa,c\nb,c\n").warnings, ElementsAre(HasSubstr("or spaces")));
}

TEST_F(EdgeList, RefusesANameThatStandsForAMissingValue) {
  EXPECT_THAT(refusal_of("a,b\nb,NA\n"), HasSubstr("g:2: the node id \"NA\" stands for a missing"));
  EXPECT_THAT(read("a,b\nb,NA\n", {.names = true}).warnings, IsEmpty());
}

TEST_F(EdgeList, DoesNotTakeNumbersInBracketsForNames) {
  for (const char* text : {"(0, 1)\n(1, 2)\n", "[0, 1],\n[1, 2]\n", "0: 1\n1: 2\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("most ids are numbers")) << text;
  }
  EXPECT_THAT(read("(0) (1)\n", {.names = true}).names, ElementsAre("(0)", "(1)"));
}

TEST_F(EdgeList, ReadsTheAttributesThatNetworkxWrites) {
  for (const char* text : {"0 1 {'weight': 0.5}\n1 2 {}\n",
                           "0 1 {'kind': 'a;b', 'weight': 0.5}\n1 2 {'weight': 1, 'kind': 'c'}\n",
                           "0,1,{'weight': 0.5, 'year': 1}\n1,2,{'year': 7}\n",
                           "0\t1\t{'weight': 0.5, 'year': 1}\n1\t2\t{}\n"}) {
    EXPECT_THAT(edges_of(read(text)), ElementsAre("0|1|0.5", "1|2|1")) << text;
    EXPECT_THAT(edges_of(read(text, {.unweighted = true})), ElementsAre("0|1|1", "1|2|1")) << text;
  }
  EXPECT_THAT(edges_of(read("ann bob {'weight': 2, 'a': 1}\n")), ElementsAre("ann|bob|2"));
  EXPECT_THAT(refusal_of("0 1 {'weight': None}\n"), HasSubstr("g:1: the weight \"None\""));
  EXPECT_THAT(refusal_of("0 1 {'a': {'weight': 2}}\n"), HasSubstr("g:1: the weight is ambiguous"));
}

TEST_F(EdgeList, DoesNotTakeRowNumbersForIds) {
  EXPECT_THAT(edges_of(read(",source,target\n0,5,6\n", {.columns = {"source", "target"}})),
              ElementsAre("5|6|1"));
  EXPECT_THAT(edges_of(read(",source,target,weight\n0,5,6,2\n")), ElementsAre("5|6|2"));
  for (const char* text : {",source,weight\n0,5,6\n", ",a\n0,5\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("g:1: the first column has no heading")) << text;
  }
}

TEST_F(EdgeList, MessagesNameAnEmptyCellAndEscapeHeadings) {
  EXPECT_THAT(refusal_of("u,v,w\n1,2,3\n2,3,\n"), HasSubstr("column 3 is empty"));
  EXPECT_THAT(refusal_of("a,\x1B[2J\n1,2\n", {.columns = {"a", "b"}}),
              HasSubstr(R"("a", "\x1b[2J")"));
}

TEST_F(EdgeList, SaysThatAFileCutInsideALineMayBeTruncated) {
  for (const std::string text :
       {"1 2\n2 3\n3", "1,2,5\n2,3,5\n3,4,",
        "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n2"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("may be truncated")) << text;
    EXPECT_THAT(refusal_of(text + '\n'), testing::Not(HasSubstr("truncated"))) << text;
  }
}

TEST_F(EdgeList, TheFastPathAgreesWithTheGeneralOneForIdsOfEveryLength) {
  for (const unsigned shift : {0U, 33U, 54U}) {
    for (const char* separator : {" ", "\t ", ",", " ; "}) {
      std::ostringstream text;
      std::vector<std::string> expected;
      for (std::uint64_t row = 0; row < 500; ++row) {
        const std::uint64_t u = (row * 0x9E3779B97F4A7C15U) >> shift >> (row % 64);
        const std::uint64_t v = (UINT64_MAX >> shift) - (row % 7);
        text << (row % 5 == 0 ? " " : "") << u << separator << v << (row % 3 == 0 ? " \r\n" : "\n");
        expected.push_back(std::to_string(u) + '|' + std::to_string(v) + "|1");
      }
      const GraphFile fast = read(text.str());
      const GraphFile general = read(text.str() + "# A comment is not a plain row.\n");
      EXPECT_EQ(edges_of(fast), expected);
      EXPECT_EQ(edges_of(general), expected);
      EXPECT_EQ(fast.ids, general.ids);
      EXPECT_EQ(std::ranges::adjacent_find(fast.ids, std::greater_equal()), fast.ids.end());
    }
  }
  EXPECT_THAT(read("18446744073709551615 18446744073709551613\n").sources, ElementsAre(1));
  EXPECT_THAT(refusal_of("1 2\n2 18446744073709551616\n"), HasSubstr("g:2: the node id"));
  EXPECT_THAT(refusal_of("1 2\n2 3 4 5\n3 4\n"), HasSubstr("g:2: expected 2 columns"));
}

TEST_F(EdgeList, ThreadsChangeNothing) {
  std::ostringstream rows;
  for (std::int64_t row = 0; row < 300'000; ++row) {
    rows << row * row % 1009 << ' ' << row % 997 << ' ' << 1 + (row % 1000) << "\r\n";
  }
  for (const char* last : {"", "7 4000000000 1"}) {
    const std::string text = rows.str() + last;
    const GraphFile one = read(text, {.duplicates = Duplicates::mean, .threads = 1});
    const GraphFile many = read(text, {.duplicates = Duplicates::mean, .threads = 3});
    ASSERT_GT(one.repeats->size(), 1000U);
    EXPECT_EQ(one.repeats->size(), many.repeats->size());
    EXPECT_TRUE(one.ids == many.ids && one.sources == many.sources && one.targets == many.targets);
    EXPECT_TRUE(one.weights == many.weights);
    // A file of more than 2³¹ entries has them numbered in 64 bits.
    EXPECT_TRUE(std::ranges::equal(find_repeats(many, 3, 0), *one.repeats, [](Repeat a, Repeat b) {
      return a.entry == b.entry && a.first == b.first;
    }));
  }
  EXPECT_THAT(refusal_of(rows.str() + "1 2 nan", {.threads = 3}),
              HasSubstr("g:300001: the weight"));
}

TEST_F(EdgeList, RefusesMetisArcsThatOnlyBalanceInNumber) {
  EXPECT_THAT(refusal_of("4 2\n2\n3\n4\n1\n", {.metis = true}),
              HasSubstr("g:2: node 1 lists other neighbours"));
}

TEST_F(EdgeList, SkipsTitlesWithAWarning) {
  for (const char* text : {"My graph of friends\n1 2\n", "Friends, 2024 and later\n\nu;v\n1;2\n",
                           "Friends,\n,\nfrom,to\n1,2\n"}) {
    const GraphFile graph = read(text);
    EXPECT_THAT(edges_of(graph), ElementsAre("1|2|1")) << text;
    EXPECT_THAT(graph.warnings, ElementsAre(HasSubstr("skipped as titles"))) << text;
  }
  EXPECT_THAT(refusal_of("\"from\" \"to\"\n\"1\" 5 6\n"), HasSubstr("g:1: this header names 2"));
}

TEST_F(EdgeList, ReadsDecimalCommasUnlessTheyMaySeparateThousands) {
  EXPECT_THAT(edges_of(read("1 2 1,234\n2 3 0,5\n")), ElementsAre("1|2|1.234", "2|3|0.5"));
  EXPECT_THAT(edges_of(read("1,2,\"0,5\"\n")), ElementsAre("1|2|0.5"));
  EXPECT_THAT(refusal_of("1;2;7\n2;3;1,234\n"), HasSubstr("g:2: it is ambiguous"));
  EXPECT_THAT(refusal_of("1;2;0,5\n2;3;1.234\n"), HasSubstr("line 2 has a point"));
  EXPECT_THAT(refusal_of("1,2,0,5\n"), HasSubstr("decimal comma"));
}

TEST_F(EdgeList, ChoosesColumns) {
  const char* text = "year,To,count,from,note\n1999,2,5,1,\n2001,3,7,2,late\n";
  EXPECT_THAT(edges_of(read(text, {.columns = {"from", "to", "3"}})),
              ElementsAre("1|2|5", "2|3|7"));
  EXPECT_THAT(edges_of(read(text, {.columns = {"4", "2"}})), ElementsAre("1|2|1", "2|3|1"));
  EXPECT_THAT(refusal_of(text), HasSubstr("--columns"));
  EXPECT_THAT(edges_of(read(text, {.unweighted = true})), ElementsAre("1|2|1", "2|3|1"));
  EXPECT_THAT(edges_of(read("Id,Weight,Source,Target\n0,5,1,2\n")), ElementsAre("1|2|5"));
  EXPECT_THAT(refusal_of("row,a,b\n0,1,2\n", {.unweighted = true}), HasSubstr("--columns"));
  EXPECT_THAT(refusal_of("target,weight\n1,2\n"), HasSubstr("g:1: the header has a weight"));
  EXPECT_THAT(refusal_of(text, {.columns = {"from", "6"}}), HasSubstr("g:1: there is no column"));
  EXPECT_THAT(refusal_of(text, {.columns = {"from", "4"}}), HasSubstr("twice"));
  EXPECT_THAT(refusal_of("1 2 -4 x\n", {.unweighted = true}), HasSubstr("--columns"));
}

TEST_F(EdgeList, ReadsKonectsTimesAndItsBipartiteIdsWhenTold) {
  EXPECT_THAT(edges_of(read("% asym positive\n1 2 3\t1167609600\n")), ElementsAre("1|2|3"));
  EXPECT_THAT(refusal_of("% bip unweighted\n1 1\n"), HasSubstr("g:1: in a bipartite"));
  EXPECT_THAT(edges_of(read("% bip positive\n% 2 1 2\n1 1 4 99\n1 2 5 99\n", {.bipartite = true})),
              ElementsAre("source:1|target:1|4", "source:1|target:2|5"));
}

TEST(Columns, HeadingsTellTheEndsAndTheirKinds) {
  const auto ends = [](const Fields& headings) {
    const auto found = end_columns(headings);
    return found ? std::to_string(found->source) + std::to_string(found->target) +
                       (found->two_kinds ? " two" : "")
                 : "none";
  };
  for (const Fields& headings : std::vector<Fields>{{"source", "target"},
                                                    {"u", "v", "w"},
                                                    {"v", "w"},
                                                    {"from", "to"},
                                                    {"a", "b"},
                                                    {"0", "1"},
                                                    {"source_id", "target_id", "weight"},
                                                    {"protein1", "protein2"},
                                                    {"geneA", "geneB"},
                                                    {"GENEA", "GENEB"},
                                                    {"from_bus", "to_bus"},
                                                    {"citing", "cited", "Value"}}) {
    EXPECT_EQ(ends(headings), "01") << headings[0];
  }
  EXPECT_EQ(ends({"To", "serial", "From"}), "20");
  EXPECT_EQ(ends({"user_id", "item_id"}), "01 two");
  EXPECT_EQ(ends({"gene", "weight", "disease"}), "02 two");
  for (const Fields& headings : std::vector<Fields>{
           {}, {"a"}, {"", "a"}, {"a", "weight"}, {"a", "b", "p_value"}, {"id", "name", "city"}}) {
    EXPECT_EQ(ends(headings), "none") << headings.size();
  }
}

TEST(Columns, OnlyAWholeNameMakesTheWeight) {
  const auto numeric = [](const Fields& headings) {
    return weight_column(headings, std::vector(headings.size(), true));
  };
  EXPECT_EQ(numeric({"value", "count", "WEIGHT"}).weight, 2U);
  EXPECT_EQ(numeric({"count", "Conductance"}).weight, 1U);
  EXPECT_THAT(numeric({"count", "Conductance"}).doubtful, IsEmpty());
  EXPECT_THAT(numeric({"w", "count", "value"}).doubtful, ElementsAre(0, 2));
  for (const char* name : {"count", "score", "p_value", "evalue", "weighted_distance"}) {
    const WeightColumn found = numeric({"id", "index", "", "Unnamed: 0", name});
    EXPECT_FALSE(found.weight) << name;
    EXPECT_THAT(found.doubtful, ElementsAre(4)) << name;
  }
  EXPECT_THAT(weight_column({"kind", "year"}, {false, true}).doubtful, ElementsAre(1));
  EXPECT_EQ(weight_column({"w", "value"}, {false, true}).weight, 1U);
}

TEST_F(EdgeList, RefusesByNameANumericColumnThatMayBeTheWeight) {
  const char* text = "source,target,kind,correlation,p_value\n1,2,a,0.9,NA\n2,3,b,0.5,0.04\n";
  EXPECT_THAT(refusal_of(text), HasSubstr(R"(in "correlation", "p_value"; pass --columns 1,2,4)"));
  EXPECT_THAT(edges_of(read(text, {.columns = {"1", "2", "4"}})),
              ElementsAre("1|2|0.9", "2|3|0.5"));
  EXPECT_THAT(edges_of(read(text, {.unweighted = true})), ElementsAre("1|2|1", "2|3|1"));
  EXPECT_THAT(read("source,target,kind\n1,2,a\n").warnings, ElementsAre(HasSubstr("\"kind\"")));
  EXPECT_THAT(refusal_of("source,target,data\n1,2,{'weight': 2}\n"), HasSubstr("\"data\""));
}

TEST_F(EdgeList, KeepsTwoKindsOfThingApart) {
  const char* text = "user_id,item_id\n1,1\n1,2\n10,2\n";
  EXPECT_THAT(refusal_of(text), HasSubstr("pass --bipartite, and if one, --columns 1,2"));
  EXPECT_EQ(read(text, {.columns = {"1", "2"}}).nodes, 3);
  EXPECT_EQ(read("user_id,item_id\n1,7\n2,7\n").nodes, 3);
  const GraphFile graph = read(text, {.bipartite = true});
  EXPECT_THAT(graph.names, ElementsAre("item_id:1", "item_id:2", "user_id:1", "user_id:10"));
  EXPECT_THAT(edges_of(graph), ElementsAre("user_id:1|item_id:1|1", "user_id:1|item_id:2|1",
                                           "user_id:10|item_id:2|1"));
  EXPECT_THAT(read("id,id\n1,Zoe\u0308\n2,Zo\u00EB\n", {.bipartite = true}).names,
              ElementsAre("source:1", "source:2", "target:Zo\u00EB"));
  EXPECT_THAT(refusal_of("1 a\n2 b\n3x c\n", {.bipartite = true}), HasSubstr("\"3x\""));
  EXPECT_THAT(refusal_of("1 1 -2\n", {.bipartite = true}), HasSubstr("is negative"));
  EXPECT_THAT(refusal_of("2 1\n2\n1\n", {.metis = true, .bipartite = true}),
              HasSubstr("leave out --bipartite"));
}

TEST_F(EdgeList, RefusesAnAdjacencyListWhateverTheOptions) {
  for (const ReadOptions& options :
       {ReadOptions{}, {.unweighted = true}, {.columns = {"1", "2"}}, {.names = true}}) {
    for (const char* text : {"1 2 3 4\n2 3 5\n3 4\n", "0 1 2\n1 2\n2\n", "1,2,3,4\n2,3,5,\n3,4,,\n",
                             "a b c d\nb c e\nc d\n"}) {
      EXPECT_THAT(refusal_of(text, options), HasSubstr("adjacency list")) << text;
    }
    EXPECT_THAT(refusal([&] { read_graph(write("g.adjlist", "1 2 3\n2 3 4\n"), options); }),
                HasSubstr("adjacency list"));
  }
  for (const char* text : {"1 2 5\n1 3\n", "1 2 0.5\n2 3\n", "a b old friends\nb c\n"}) {
    EXPECT_FALSE(read(text, {.columns = {"1", "2"}}).sources.empty()) << text;
  }
}

TEST_F(EdgeList, ADashIsAMissingValue) {
  EXPECT_THAT(refusal_of("A\t-\nB\t-\n"), HasSubstr("g:1: the node id \"-\" stands for a missing"));
  EXPECT_EQ(read("A\t-\nB\t-\n", {.names = true}).nodes, 3);
}

TEST_F(EdgeList, ACommentThatIsTheHeaderIsNotReportedAsSkipped) {
  const GraphFile graph = read("#node1\tnode2\tcombined_score\nTP53\tMDM2\t0.9\n",
                               {.columns = {"node1", "node2", "combined_score"}});
  EXPECT_THAT(edges_of(graph), ElementsAre("TP53|MDM2|0.9"));
  EXPECT_THAT(graph.warnings, IsEmpty());
}

TEST_F(EdgeList, ReadsWhatTheAdvisedConversionWrites) {
  EXPECT_THAT(refusal_of("<?xml version='1.0'?>\n<graphml/>\n"),
              HasSubstr("networkx.to_pandas_edgelist(networkx.read_graphml("));
  EXPECT_THAT(refusal_of("graph [\n node [\n id 0\n ]\n]\n"), HasSubstr(R"(g", label="id"))"));
  EXPECT_THAT(edges_of(read("source,target,id,value\nNew York,\"Rome, GA\",e0,2.5\n")),
              ElementsAre("New York|Rome, GA|2.5"));
}

TEST_F(EdgeList, AMessageThatNamesAFlagHasItsCode) {
  const auto code_of = [&](const char* text) {
    try {
      read(text);
    } catch (const InputError& error) {
      return error.code();
    }
    return InputError::Code::weights;
  };
  for (const char* text : {"1 2 3 4\n", "a NA\n", "1 2 -1\n", "3 2\n2\n1 3\n2\n", "% bip\n1 1\n",
                           "u,v,count\n1,2,3\n", "user,item\n1,1\n"}) {
    EXPECT_EQ(code_of(text), InputError::Code::reading_flag) << text;
  }
  EXPECT_EQ(code_of("1 2 inf\n"), InputError::Code::other);
}

TEST_F(EdgeList, MergesRepeatsByEachRule) {
  using enum Duplicates;
  const char* text = "1 2 2\n2 1 6\n1 2 1\n1 1 9\n1 1 8\n";
  for (const auto& [rule, weight] :
       {std::pair(max, 6), {min, 1}, {sum, 9}, {mean, 3}, {first, 2}}) {
    const GraphFile graph = read(text, {.duplicates = rule});
    EXPECT_EQ(take_census(graph).greatest_weight, weight) << name(rule);
    EXPECT_THAT(graph.warnings, IsEmpty());
    EXPECT_EQ(graph.weights.back(), 8);
    EXPECT_EQ(graph.view().duplicates, max);
  }
  EXPECT_EQ(take_census(read("1 2 2\n2 1 6\n")).greatest_weight, 6);
  EXPECT_THAT(read("1 2 2\n2 1 6\n").warnings,
              ElementsAre(HasSubstr("different weights, 2 and 6")));
  EXPECT_THAT(refusal_of(text, {.duplicates = error}), HasSubstr("different weights, 2 and 6"));
  EXPECT_THAT(read("1 2 2\n2 1 2\n2 3 1\n", {.duplicates = error}).warnings, IsEmpty());
  EXPECT_THAT(read("1 2\n2 1\n", {.duplicates = sum}).warnings, ElementsAre(HasSubstr("added")));
  EXPECT_THAT(read("2 1 1\n2 3\n1 3\n", {.duplicates = sum, .metis = true}).weights,
              ElementsAre(3, 3));
}

TEST_F(EdgeList, RefusesWeightedRepeatsInEveryFormatUntilThereIsARule) {
  const std::string banner = "%%MatrixMarket matrix coordinate real ";
  for (const std::string& text : std::vector<std::string>{
           "1 2 5\n2 3 5\n1 2 5\n", banner + "general\n2 2 2\n1 2 5\n1 2 4\n",
           banner + "symmetric\n2 2 2\n1 2 5\n2 1 5\n", "p sp 2 2\na 1 2 5\na 1 2 5\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("is listed more than once in one direction")) << text;
    EXPECT_NO_THROW(read(text, {.unweighted = true})) << text;
    EXPECT_EQ(take_census(read(text, {.duplicates = Duplicates::max})).greatest_weight, 5) << text;
  }
  EXPECT_THAT(refusal_of("2 2 1\n2 3 2 3\n1 3 1 3\n", {.metis = true}), HasSubstr("duplicates"));
  EXPECT_THAT(refusal_of("from,to,weight\nann,bob,2\nann,bob,2\n"),
              testing::ContainsRegex("between .ann. and .bob."));
  EXPECT_THAT(read("1 2\n1 2\n").warnings, IsEmpty());
  // An entry of weight 0 is no edge, and so neither repeats one nor lowers its weight.
  EXPECT_THAT(read("1 2 0\n1 2 4\n").warnings, IsEmpty());
  EXPECT_EQ(take_census(read("1 2 0\n1 2 4\n", {.duplicates = Duplicates::min})).least_weight, 4);
}

TEST_F(EdgeList, UnpacksGzipAndRefusesItCutShortOrDamaged) {
  std::string packed = gzip("2 1\n2\n1\n");
  EXPECT_THAT(edges_of(read_graph(write("g.graph.GZ", packed))), ElementsAre("1|2|1", "2|1|1"));
  for (std::size_t size = 2; size < packed.size(); ++size) {
    EXPECT_THAT(refusal_of(packed.substr(0, size)), HasSubstr("gzip data is truncated")) << size;
  }
  ++packed[packed.size() - 5];
  EXPECT_THAT(refusal_of(packed), HasSubstr("gzip data is damaged"));
}

TEST_F(EdgeList, ReadsAnEdgeIndexInEitherOrientation) {
  const auto array = [](const char* shape, const std::vector<std::int64_t>& ids) {
    return npy("<i8", shape, bytes_of(ids));
  };
  const auto expected = ElementsAre("0|1|1", "1|2|1", "2|9007199254740993|1");
  EXPECT_THAT(edges_of(read(array("2, 3", {0, 1, 2, 1, 2, 9007199254740993}))), expected);
  EXPECT_THAT(edges_of(read(array("3, 2", {0, 1, 1, 2, 2, 9007199254740993}))), expected);
  EXPECT_THAT(edges_of(read(array("2, 2", {0, 1, 1, 0}))), ElementsAre("0|1|1", "1|0|1"));
  EXPECT_THAT(refusal_of(array("2, 2", {0, 1, 2, 3})), HasSubstr("ambiguous"));
  EXPECT_THAT(refusal_of(array("1, 2", {0, -1})), HasSubstr("[0, 1] is negative"));
  EXPECT_THAT(refusal_of(array("1, 3", {0, 1, 2})), HasSubstr("two rows or two columns"));
  EXPECT_THAT(refusal_of(npy("<f4", "1, 2", bytes_of<float>({0, 0x1p24}))), HasSubstr("rounded"));
}

TEST_F(EdgeList, WritesAnEdgeIndexWithItsWeightsBesideIt) {
  EXPECT_THAT(edges_of(round_trip(read("5 4000000000 0.5\n"), "out.npy")),
              ElementsAre("5|4000000000|0.5", "4000000000|5|0.5"));
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("out.weights.npy")));
  EXPECT_THAT(contents("out.npy"), HasSubstr("'<i8', 'fortran_order': False, 'shape': (2, 2)"));
  write("out.weights.npy", npy("<f8", "1,", bytes_of<double>({1})));
  EXPECT_THAT(refusal([&] { read_graph(path("out.npy")); }), HasSubstr("has 2 edges"));
}

TEST_F(EdgeList, NamesComeBackUnchangedOrAreRefused) {
  const GraphFile graph = read(
      "\"#tag\",=SUM(A1)\n\"a,b;c\",\"say \"\"hi\"\"\"\n\" "
      "x\ty\",@z\n\"%\",MatrixMarket\n-a,1984\n");
  ASSERT_EQ(graph.nodes, 10);
  EXPECT_EQ(graph.name(graph.targets[1]), "say \"hi\"");
  for (const char* name : {"out.txt", "out.csv"}) {
    EXPECT_EQ(edges_of(round_trip(graph, name)), edges_of(graph)) << name;
  }
  EXPECT_THAT(contents("out.csv"),
              testing::StartsWith("\"source\",\"target\",weight\n\"#tag\",'=SUM(A1),1\n"));
  for (const char* name : {"out.mtx", "out.npy"}) {
    EXPECT_THAT(refusal([&] { round_trip(graph, name); }), HasSubstr("cannot hold the names"));
  }
}

TEST_F(EdgeList, AGraphWithoutEdgesReadsBackAndMatchesItsSource) {
  for (const char* name : {"out.txt", "out.csv", "out.npy"}) {
    GraphFile matrix = read("%%MatrixMarket matrix coordinate real general\n3 3 0\n");
    GraphFile list = round_trip(matrix, name);
    EXPECT_EQ(list.nodes, 0) << name;
    match_nodes(matrix, "a", list, "b");
    EXPECT_EQ(list.nodes, 3) << name;
  }
}

TEST_F(EdgeList, NamesMatchPairsAndOtherGraphs) {
  GraphFile graph = read("bob cy\ncy di\n");
  EXPECT_THAT(read_pairs(write("p", "u,v\ndi,bob\n"), graph).sources, ElementsAre(2));
  EXPECT_THAT(refusal([&] { read_pairs(write("p", "di bob\ncy ed\n"), graph); }),
              HasSubstr("p:2: the graph has no node \"ed\"; names must match"));
  GraphFile other = read("ann cy\n");
  match_nodes(graph, "a", other, "b");
  EXPECT_THAT(other.names, ElementsAre("ann", "bob", "cy", "di"));
  EXPECT_EQ(graph.names, other.names);
  EXPECT_THAT(edges_of(graph), ElementsAre("bob|cy|1", "cy|di|1"));
  GraphFile numbered = read("1 2\n");
  EXPECT_THAT(refusal([&] { match_nodes(graph, "a", numbered, "b"); }), HasSubstr("--names"));
}

}  // namespace
}  // namespace goku::io
