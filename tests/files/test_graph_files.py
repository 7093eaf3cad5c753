import random

import networkx as nx
import pytest

from hatsolve import InputError, LimitError, graph_game
from hatsolve.formats.graphs import parse_graph6, read_graph, read_graph_game

PATH = [[1], [0, 2], [1]]
PATH_AND_LONER = [*PATH, []]
RING = [[1], [2], [0]]
NAMES = ("Ann", "Bo", "Cy")


def graphml(body, default="undirected"):
    return f'<?xml version="1.0"?>\n<graphml>\n<graph edgedefault="{default}">\n{body}\n</graph></graphml>\n'


NODES = '<node id="Ann"/><node id="Bo"/><node id="Cy"/>'


@pytest.fixture
def read(tmp_path):
    def game(name, text, *, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        found = graph_game(read_graph(str(tmp_path / name), **options))
        return [list(seen) for seen in found.sees], found.player_names

    return game


READABLE = [
    ("a.g6", ">>graph6<<Bg\n", PATH, None),
    ("a.txt", "# a path\nBg", PATH, None),
    ("a.g6", ":An\n", [[1], [0]], None),
    ("a.d6", "&BP_\n", RING, None),
    ("a.col", "c two edges\np edge 4 2\ne 1 2\nc more\ne 3 2\n", PATH_AND_LONER, None),
    ("a.txt", "p col 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH, None),
    ("a.txt", "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH, None),
    ("a.txt", "p sp 3 3\na 1 2 7\na 2 3 1\na 3 1 1\n", RING, None),
    ("a.txt", "1 2\n1\t0\n", PATH, None),
    ("a.txt", "3 2  # the last edge\n2 1\n1 2\n2 3\n", PATH, None),
    ("a.txt", "0 1 {}\n1 2 {'weight': 3, 'color': 'red'}\n", PATH, None),
    ("a.txt", "0 1 0.5\n1 2 2.0\n", PATH, None),
    ("a.txt", "[(0, 1), (1, 2)]", PATH, None),
    ("a.txt", "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n", PATH, None),
    ("a.txt", "0 1\n1 2\n3\n", PATH_AND_LONER, None),
    ("a.txt", "0 1\n1 3\n", [[1], [0, 3], [], [1]], None),
    ("a.txt", "30 20\n20 10\n", PATH, ("10", "20", "30")),
    ("a.txt", "u v\nv w\n", PATH, ("u", "v", "w")),
    ("a.txt", "v1 v2\nv2 v3\n", PATH, ("v1", "v2", "v3")),
    ("a.txt", '"Ann Lee" Bo\nBo Cy\n', PATH, ("Ann Lee", "Bo", "Cy")),
    ("a.txt", "hub 1\nhub 2\n", [[1, 2], [0], [0]], ("hub", "1", "2")),
    ("a.csv", "0,1\n1,2\n", PATH, None),
    ("a.csv", "left;right\n0;1\n;\n1;2;\n", PATH, None),
    ("a.csv", "sep=;\nWho sees whom;\nSource;Target\nAnn;Bo\nBo;Cy\n", PATH, NAMES),
    ("a.csv", "source,target\n0,1\n1,0\n", [[1], [0]], None),
    ("a.csv", "```\n0E+00,1\n1,2.0\n```\n", PATH, None),
    ("a.csv", "Ann,Zoe\u0308\nZo\u00eb,Cy\n", PATH, ("Ann", "Zo\u00eb", "Cy")),
    ("a.csv", "u,v\nAnn,Bo\nBo,Cy\n", PATH, NAMES),
    ("a.csv", ",source,target,weight\n0,Ann,Bo,2\n1,Bo,Cy,1\n", PATH, NAMES),
    ("a.csv", "id,target,source\n7,Bo,Ann\n8,Cy,Bo\n", PATH, NAMES),
    ("a.csv", '"Lee, Ann", Zoë\nZoë, Cy Young\n', PATH, ("Lee, Ann", "Zoë", "Cy Young")),
    ("a.tsv", "Ann Lee\tBo\nBo\tCy\n", PATH, ("Ann Lee", "Bo", "Cy")),
    ("a.mat", "0 1 0\n0 0 1\n1 0 0\n", RING, None),
    ("a.txt", "0\n", [[]], None),
    ("a.txt", "0 1\n0 0\n", [[1], []], None),
    ("a.txt", "4\n0100\n1010\n0100\n0000\n", PATH_AND_LONER, None),
    ("a.txt", "[[0. 1. 0.]\n [1. 0. 1.]\n [0. 1. 0.]]\n", PATH, None),
    ("a.csv", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", PATH, None),
    ("a.csv", ",0,1\n0,0,1\n1,0,0\n", [[1], []], None),
    ("a.csv", "Ann,Bo,Cy\n0,1,0\n1,0,1\n0,1,0\n", PATH, NAMES),
    ("a.csv", "Sight\n;Cy;Ann;Bo\nAnn;0;0;1\nBo;1;0;0\nCy;0;1;0\n", RING, NAMES),
    ("a.csv", "Ann,FALSE,TRUE,FALSE\nBo,TRUE,FALSE,TRUE\nCy,FALSE,TRUE,FALSE\n", PATH, NAMES),
    ("a.lst", "1: 2\n2: 1 3\n3: 2\n4:\n", PATH_AND_LONER, None),
    ("a.txt", "Ann: Bo\nBo: Cy\nCy: Ann\n", RING, NAMES),
    ("a.adjlist", "# networkx\n0 1\n1 2\n2\n3\n", PATH_AND_LONER, None),
    ("a.txt", "([(0, 1), (1,2)], 4)\n", PATH_AND_LONER, None),
    ("a.txt", "([],1)", [[]], None),
    ("a.xml", graphml(NODES + '<edge source="Cy" target="Ann"/>'), [[2], [], [0]], NAMES),
    ("a.xml", graphml(NODES + '<edge source="Cy" target="Ann"/>', "directed"), [[], [], [0]], NAMES),
    (
        "a.graphml",
        graphml(NODES + '<edge source="Ann" target="Bo"/><edge source="Bo" target="Cy" directed="true"/>'),
        [[1], [0, 2], []],
        NAMES,
    ),
    (
        "a.gml",
        'Creator "x"\ngraph [ directed 1 node [ id 5 label "Zoë" ] node [ id 2 label "Bo" ]\n'
        "edge [ source 2 target 5 ] edge [ source 2 target 5 ] ]",
        [[], [0]],
        ("Zoë", "Bo"),
    ),
    ("a.gml", "graph [ multigraph 1 node [ id 1 ] node [ id 2 ] ]", [[], []], None),
]


@pytest.mark.parametrize(("name", "text", "sees", "names"), READABLE)
def test_file_is_read_however_it_is_saved(read, name, text, sees, names):
    assert read(name, text) == (sees, names)
    assert read(name, text.replace("\n", "\r\n") + "\r\n", encoding="utf-8-sig") == (sees, names)
    assert read(name, text, encoding="utf-16") == (sees, names)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.g6", "", "holds no graph"),
        ("a.g6", "A!\n", "line 1: graph6 uses only"),
        ("a.g6", "~\n", "ends before"),
        ("a.g6", "D?\n", "needs 2 characters"),
        ("a.g6", "Bgg\n", "needs 1 character"),
        ("a.g6", "Bh\n", "stray bits"),
        ("a.g6", "?\n", "no vertices"),
        ("a.g6", "BW\nBw\n", "line 2: a second graph.*census"),
        ("a.d6", "A_\n", "starts with '&'"),
        ("a.d6", "&Ao\n", "loop"),
        ("a.s6", ":AN\n", "loop"),
        ("a.s6", ":An~\n", "cut off"),
        ("a.col", "p edge 3 2\ne 1 2\n", "2 edges are promised"),
        ("a.col", "p edge 3 1\ne 0 1\n", "line 2: the vertices are 1..3"),
        ("a.col", "p edge 3 1\ne 2 2\n", "line 2: .*loop"),
        ("a.txt", "e 1 2\ne 2 3\n", "p edge"),
        ("a.txt", "p cnf 2 1\n1 2 0\n", "p edge"),
        ("a.txt", "0 1\n2 2\n", "line 2: .*loop"),
        ("a.txt", "0 1\n1 2\n2", "line 3: .*no other end"),
        ("a.txt", "0 1\n-1 2\n", "line 2: vertices count from"),
        ("a.txt", "4 2\n0 1\n1 2\n", "line 1: .*size of the graph.*--format edges"),
        ("a.txt", "0 1 2\n1 2 3\n", "ambiguous.*--format edges.*--format lists"),
        ("a.txt", "a and b\nb and c\n", "found 3 cells"),
        ("a.txt", "0+1\n1+2\n", "found no edge"),
        ("a.txt", "0 1\n1 99999999\n", "limit.*named-edges"),
        ("a.csv", "0,1\n1,2\nTotal,2\n", "line 3: words stand among"),
        ("a.csv", "Pupil,Friend\nAnn,Bo\nBo,Cy\n", "line 1: .*header.*--format edges"),
        ("a.csv", "Source,Target,Type\na,b,Directed\n", "add --directed"),
        ("a.csv", "source,target,weight\na,b,0\n", "weight 0"),
        ("a.csv", 'a,"b\nb,c\n', "line 1: the quotes"),
        ("a.txt", "0 1 0\n1 0 1\n", "square"),
        ("a.txt", "0 1 0\n1 1 1\n0 1 0\n", "line 2: .*loop"),
        ("a.mat", "0 2\n2 0\n", "only 0 and 1"),
        ("a.csv", ",a,b\na,0,1\nc,1,0\n", "no such row"),
        ("a.csv", "#REF!,1\n1,2\n", "line 1: .*spreadsheet error"),
        ("a.csv", ",a,b,c\na,x,1,0\nb,1,0,1\nc,0,0,0\n", "line 2: .*only 0 and 1"),
        ("a.lst", "1: 2 3\n2: 1\n", "line 1: the neighbor '3'"),
        ("a.lst", "1: 2\n2: 1\n\n1:\n", "line 4: a second graph"),
        ("a.txt", "([(0,3)],3)", "vertices are 0..2"),
        ("a.txt", "([(0,1 2)],30)", "expected edges"),
        ("a.txt", "([],1)\n([],2)\n", "second graph"),
        ("a.xml", graphml(NODES + '<edge source="Ann" target="Di"/>'), "line 4: .*not declared"),
        ("a.xml", graphml(NODES + NODES), "id of its own"),
        ("a.xml", graphml(NODES + "</graph><graph>"), "second graph"),
        ("a.xml", graphml('<node id="a"><graph/></node>'), "nested"),
        ("a.xml", graphml(NODES)[:-9], "cut off"),
        ("a.xml", '<!DOCTYPE graphml [<!ENTITY a "b">]><graphml/>', "entities"),
        ("a.gml", "graph [ node [ id 0 ] edge [ source 0 target 1 ] ]", "undefined target"),
        ("a.gml", "graph [ node [ id 0 ] edge [ source 0 target 0 ] ]", "loop"),
        ("a.gml", "graph [ node 3 ]", "not valid GML"),
        ("a.net", "*Vertices 2\n*Edges\n1 2\n", "Pajek"),
    ],
)
def test_bad_or_ambiguous_file_is_refused_by_name(read, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, text)


@pytest.mark.parametrize(
    ("text", "options", "sees"),
    [
        ("0 1\n1 2\n2 0\n", {"directed": True}, RING),
        ("p edge 3 3\ne 1 2\ne 2 3\ne 3 1\n", {"directed": True}, RING),
        ("0 1 2\n1 2 3\n", {"format": "edges"}, PATH),
        ("1 0 2\n0\n2\n", {"format": "lists"}, PATH),
        ("3 1\n1 2\n", {"format": "edges"}, [[1, 2], [0], [0]]),
        ("0 50\n50 99999999\n", {"format": "named-edges"}, PATH),
    ],
)
def test_options_settle_the_reading(read, text, options, sees):
    assert read("a.txt", text, **options)[0] == sees


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1\n1 3\n", "play with no edge"),
        ("10 20\n20 30\n", "only the 3"),
        ("0 1\n1 0\n1 2\n", "--directed"),
        ("1: 2\n2:\n", "whom that player sees"),
        ("2: 1\n1: 2\n", "not their order"),
    ],
)
def test_a_choice_of_reading_is_never_silent(read, caplog, text, words):
    read("a.txt", text)
    assert words in caplog.text


def test_directed_does_not_pass_unheeded(read):
    with pytest.raises(InputError, match="--directed"):
        read("a.g6", "Bg", directed=True)
    with pytest.raises(InputError, match="--directed"):
        read_graph("C4", directed=True)


@pytest.mark.parametrize("seed", range(12))
def test_what_networkx_writes_reads_back(tmp_path, seed):
    size = [1, 2, 4, 8, 16, 17, 62, 63, 64, 5, 32, 3][seed]
    graph = nx.gnp_random_graph(size, random.Random(seed).random() ** 2, seed=seed)
    for write in (nx.write_graph6, nx.write_sparse6, nx.write_graphml, nx.write_gml):
        write(graph, tmp_path / "graph")
        assert graph_game(read_graph(str(tmp_path / "graph"))) == graph_game(graph)


def test_every_sparse6_padding_is_read():
    for graph in nx.graph_atlas_g()[1:209]:
        assert parse_graph6(nx.to_sparse6_bytes(graph).decode()).adj == graph.adj


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("K5", nx.complete_graph(5)),
        ("k2,3", nx.complete_bipartite_graph(2, 3)),
        ("K3-e", nx.Graph([(0, 2), (1, 2)])),
        ("C7", nx.cycle_graph(7)),
        ("P4", nx.path_graph(4)),
        ("W4", nx.wheel_graph(5)),
        ("bowtie", nx.windmill_graph(2, 3)),
        ("prism", nx.circular_ladder_graph(3)),
        ("Petersen", nx.petersen_graph()),
        ("Dhc", nx.cycle_graph(5)),
        ("house", nx.house_graph()),
        ("octahedron", nx.octahedral_graph()),
        ("K1,2,2", nx.complete_multipartite_graph(1, 2, 2)),
        ("K2-e", nx.empty_graph(2)),
        ("K7-e", nx.complete_multipartite_graph(2, 1, 1, 1, 1, 1)),
        ("B2,3", nx.Graph([(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (0, 4), (1, 4)])),
        ("Wd3,10", nx.windmill_graph(10, 3)),
        ("wd4,2", nx.windmill_graph(2, 4)),
        ("theta3,1,2", nx.Graph([(0, 2), (2, 3), (3, 1), (0, 1), (0, 4), (4, 1)])),
        ("grid3,4", nx.relabel_nodes(nx.grid_2d_graph(3, 4), lambda cell: 4 * cell[0] + cell[1])),
        ("Q3", nx.Graph((a, b) for a in range(8) for b in range(8) if (a ^ b).bit_count() == 1)),
    ],
)
def test_named_graphs_keep_networkx_numbering(name, graph):
    assert graph_game(read_graph(name)) == read_graph_game(name) == graph_game(graph)


@pytest.mark.parametrize(
    "name", ["Q20", "Q" + "9" * 99, "grid1999,1999", "B4000,1", "Wd999,99", "theta2,9999999", "K9999999999-e"]
)
def test_an_oversized_name_is_refused(name):
    with pytest.raises(LimitError):
        read_graph(name)


def test_a_file_with_the_name_of_a_graph_gets_a_note(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    for name, players in (("Q3", 3), ("K5", 5)):
        (tmp_path / name).write_text("0 1\n1 2\n")
        assert len(read_graph(name)) == players
        assert f"note: {name}" in caplog.text


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("petersn", "mean 'petersen'"),
        ("winkle", "mean 'winkler'"),
        ("C2", "C3"),
        ("no.g6", "cannot read"),
        ("B5", "written as B2,5"),
        ("Wd1,3", "Wd2,1"),
        ("theta1,1,2", "single edge"),
        ("K3,0", "at least 1"),
    ],
)
def test_bad_names_get_a_hint(name, message):
    with pytest.raises(InputError, match=message):
        read_graph(name, also=["winkler"])
