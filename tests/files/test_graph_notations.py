"""Graphs as other programs print them, and as people draw them in text."""

import json

import networkx as nx
import pytest

from hatsolve import InputError, LimitError, graph_game
from hatsolve.formats.graphs.reading import parse_graph

PATH = [[1], [0, 2], [1]]
PATH_AND_LONER = [*PATH, []]
RING = [[1], [2], [0]]
SQUARE = [[1, 3], [0, 2], [1, 3], [0, 2]]
NAMES = ("Ann", "Bo", "Cy")
HEADING = "\nGraph 7, order 4.\n"


def read(text, **options):
    game = graph_game(parse_graph(text, **options))
    return [list(seen) for seen in game.sees], game.player_names


NUMBERED = [
    (HEADING + "  0 : 1;\n  1 : 0\n 2;\n  2 : 1;\n  3 : ;\n", PATH_AND_LONER),
    (HEADING + "  1 : 2;\n  2 : 3;\n  3 : ;\n  4 : ;\n", PATH_AND_LONER),
    (HEADING + "0100\n1010\n0100\n0000\n", PATH_AND_LONER),
    (HEADING + "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n", PATH_AND_LONER),
    (HEADING + "1 0 0\n1 0\n0\n", PATH_AND_LONER),
    (HEADING + "4 2\n0 1  1 2\n", PATH_AND_LONER),
    (HEADING + "4 4\n1 2  1 4\n2 3  3 4\n", SQUARE),
    ("Graph 1, order 3.\n3 3\n0 1  1 2  2 0\n", RING),
    ("Graph 1, order 3.\n 0 : 1;\n 1 : 2;\n 2 : 0;\n", RING),
    ("4 2\n0 1  1 2\n", PATH_AND_LONER),
    ("4\n  0 : 1;\n  1 : 0 2;\n  2 : 1;\n  3 : ;\n", PATH_AND_LONER),
    ("4\n100\n10\n0\n", PATH_AND_LONER),
    (";n4g1;2.\n", PATH_AND_LONER),
    ("!Graph 1.\nn=3 $=1 dg\n 1 : 2;\n 2 : 3;\n 3 : 1;\n$$\n", RING),
    ("NAME : G\nDIMENSION : 3\nEDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n3 2\n-1\nEOF\n", PATH),
    ("g1 := Graph<4|[\n{2},\n{3},\n{},\n{}]>;\n", PATH_AND_LONER),
    ("Graph< 4 | { {1, 2}, {2, 3} } >;", PATH_AND_LONER),
    ("g1 := Digraph<3|[{2},{3},{1}]>;", RING),
    ("f1 := Matrix(3,3,[\n[0,1,0],\n[1,0,1],\n[0,1,0]]);\n", PATH),
    (
        "gs := [\nrec( order:=4, group:=Group([],()),\n adjacencies := [[2],[1,3],[2],[]] )\n];",
        PATH_AND_LONER,
    ),
    ("Digraph([ [ 2 ], [ 3 ], [ 1 ] ]);", RING),
    ("graph G1 {\n0--1;\n1--2;\n3\n}\n", PATH_AND_LONER),
    ("// mine\nstrict digraph { node [shape=box]; 1 -> 2 -> 3 -> 1 }", RING),
    ("digraph { edge [dir=none]; 0 -> 1:n; subgraph cluster { 1 -> 2 } 0 -> 2 [style=invis] }", PATH),
    ("digraph { 0 -> 1; 2 -> 1 [dir=back]; 2 -> 0 }", RING),
    ("graph { {0 2} -- {1 3} }", SQUARE),
    ('graph {\n node_0 [label="0"]; node_1 [label="1"];\n node_0 -- node_1 }', [[1], [0]]),
    ("[(0, 1, None), (1, 2, None)]", PATH),
    ("sage: G.edges()\n[(0, 1, None),\n (1, 2, 'x')]", PATH),
    ("sage: G = Graph({0: [1], 1: [2]})", PATH),
    ("[(0, 1, {'weight': 2}), (1, 2, {})]", PATH),
    ("OutEdgeView([(0, 1), (1, 2), (2, 0)])", RING),
    ("edges = [(np.int64(0), np.int64(1)), (1, 2)]", PATH),
    ("{0: [1], 1: [2], 3: []}", PATH_AND_LONER),
    ("{1: {2: {}},\n 2: {1: {}, 3: {}},\n 3: {2: {}}}", PATH),
    ("DiGraph({0: [1], 1: [2], 2: [0]})", RING),
    ("Graph([[0, 1, 2, 3], [(0, 1), (1, 2)]])", PATH_AND_LONER),
    ("[[1], [0, 2], [1], []]", PATH_AND_LONER),
    ("array([[0., 1., 0.],\n       [1., 0., 1.],\n       [0., 1., 0.]])", PATH),
    ("> m\n     [,1] [,2] [,3]\n[1,]    0    1    0\n[2,]    1    0    1\n[3,]    0    1    0\n", PATH),
    ("\\begin{pmatrix} 0 & 1 & 0 \\\\ 1 & 0 & 1 \\\\ 0 & 1 & 0 \\end{pmatrix}", PATH),
    ("{1 <-> 2, 2 <-> 3,\n 3 <-> 4, 4 <-> 1}", SQUARE),
    ("Out[3]= {1 \\[UndirectedEdge] 2, 2 \uf3d4 3}", PATH),
    ("Graph[{1, 2, 3, 4}, {UndirectedEdge[1, 2], UndirectedEdge[2, 3]}]", PATH_AND_LONER),
    ('g = Graph[{1 -> 2, 2 -> 3, DirectedEdge[3, 1]}, VertexLabels -> "Name"];', RING),
    ("0 -> 1 -> 2 -> 0", RING),
    ("1 ← 0\n1 → 2\n2 → 0  # back\n", RING),
    ("0 <-> 1\n1 -> 2\n", [[1], [0, 2], []]),
    ("0-1\n1-2\n3\n", PATH_AND_LONER),
    ("0-1, 1-2, 2-3, 3-0", SQUARE),
    ("[1] 1--2 2--3\n", PATH),
    ("0 -- 1, 3; 2 -- 1, 3", SQUARE),
]
NAMED = [
    ("Ann -> Bo\nBo -> Cy\nCy -> Ann\n", RING),
    ("Ann sees Bo\nBo sees Ann, Cy\nCy sees Bo\n", PATH),
    ("Ann - Bo\nBo - Cy\n", PATH),
    ('{"Ann" <-> "Bo", "Bo" <-> "Cy"}', PATH),
    ('graph { "Ann" -- Bo; Bo -- "Cy" [label="a -> b"] }', PATH),
    ("[('Ann', 'Bo'), ('Bo', 'Cy')]", PATH),
    ("('Ann', 'Bo')\n('Bo', 'Cy')\n", PATH),
    ("{Ann, Bo}, {Bo, Cy}", PATH),
    ('{"Ann": ["Bo"], "Bo": ["Ann", "Cy"], "Cy": ["Bo"]}', PATH),
]


@pytest.mark.parametrize(("text", "sees"), NUMBERED)
def test_numbered_vertices(text, sees):
    assert read(text) == (sees, None)


@pytest.mark.parametrize(("text", "sees"), NAMED)
def test_named_vertices(text, sees):
    assert read(text) == (sees, NAMES)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mary-Jo,Bo\nBo,Cy\n", ("Mary-Jo", "Bo", "Cy")),
        ("0-0 0-1\n0-1 1-1\n", ("0-0", "0-1", "1-1")),
        ("f(x),g(x)\ng(x),h(x)\n", ("f(x)", "g(x)", "h(x)")),
        ("(a),(b)\n(b),(c)\n", ("a", "b", "c")),
        ("a--b,c\nc,d\n", ("a--b", "c", "d")),
        ("Mary-Jo Lee <-> Bo\nBo <-> Cy\n", ("Mary-Jo Lee", "Bo", "Cy")),
        ("[((0, 1), (0, 2)), ((0, 2), (1, 2))]", ("(0, 1)", "(0, 2)", "(1, 2)")),
    ],
)
def test_marks_inside_names_are_no_edges(text, names):
    assert read(text) == (PATH, names)


@pytest.mark.parametrize("directed", [False, True])
def test_what_networkx_prints_reads_back(directed):
    graph = nx.gnp_random_graph(9, 0.5, seed=1, directed=directed)
    printed = [
        *map(repr, (graph.edges, graph.edges(data=True), graph.adj, nx.to_dict_of_lists(graph))),
        json.dumps(nx.node_link_data(graph, edges="links")),
        nx.nx_pydot.to_pydot(graph).to_string(),
    ]
    for text in printed:
        assert graph_game(parse_graph(text, directed=directed)) == graph_game(graph), text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADING + "0100\n1010\n0100\n", "cut off"),
        (HEADING + " 0 : 1;\n 1 : 0;\n", "cut off"),
        (HEADING + "4 3\n0 1  1 2\n", "3 edges are promised"),
        (HEADING + "4 0\n" + HEADING + "4 0\n", "line 5: a second graph"),
        ("graph { a -> b }", "line 1: a graph joins"),
        ("graph { a -- b } graph { c }", "2 graphs"),
        ("graph { a -- b }\ngraph { c", "line 2: not valid DOT"),
        ("graph { a -- a }", "loop"),
        ("[[1, 3], [0, 2], [1, 3], [0, 2]]", "--format edges or --format lists"),
        ("[('a', 'b', 'c')]", "three vertices"),
        ("{0: [1], 0: [2]}", "twice"),
        ("[(0, 1), print('x') + 1]", "expected a list of edges"),
        ("(Ann Lee,Bo)\n(Bo,Cy),\n", "bracket|expected a list"),
        ("0 -> 1 2\n1 -> 2\n", "line 1: '1 2' may be one vertex or several"),
        ("a -> b, c, d -> e", "commas may part"),
        ("a ->\nb -> c", "line 1: an arrow needs"),
        ("My graph\n0 -> 1\n1 -> 2", "line 1: words stand among"),
        ("a -> b: 3\nb -> c: 4", "not a vertex"),
    ],
)
def test_faults_and_doubts_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_graph(text)


@pytest.mark.parametrize("text", ["graph " + "{" * 40 + "}" * 40, "graph {" + "a--b;" * 10**5 + "}"], ids=len)
def test_dot_that_would_take_long_is_refused(text):
    with pytest.raises(LimitError):
        parse_graph(text)


def test_a_format_settles_lists_of_pairs():
    text = "[[1, 3], [0, 2], [1, 3], [0, 2]]"
    assert read(text, format="lists")[0] == SQUARE
    assert read(text, format="edges")[0] == [[2], [3], [0], [1]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("source,target\nAnna,Boris\nBoris,Clara\nclara,Anna\n", "'Clara' and 'clara' differ only in case"),
        ("Zoë -> Bo\nBo -> Zoe\n", "differ only in accents"),
        ("who,sees\nAnn,Bo\n", "add --directed"),
        ("{0: [1], 1: [2], 2: [0]}", "add --directed"),
        ("0 1 1\n0 0 1\n0 0 0\n", "one triangle"),
        ("My small path\n0 1 0\n1 0 1\n0 1 0\n", "line 1 is read as the names"),
        ("Friends\nAnn -> Bo\nBo -> Cy\n", "'Friends' on line 1"),
        ("graph { 0 -- 1 -- 3 }", "gaps"),
    ],
)
def test_a_choice_of_reading_gets_a_note(caplog, text, words):
    parse_graph(text)
    assert words in caplog.text
