"""The default against the best formula in hindsight, on whole graphs as of other years."""

from small import compare, real_graphs

YEARS = {
    "glioblastoma": range(2004, 2021, 2),
    "demo": range(2012, 2021, 2),
    "biogrid": range(1998, 2011, 3),
    "gene2pubmed": range(1995, 2014, 6),
}


def run(folder):
    graphs = real_graphs(folder)
    for name, years in YEARS.items():
        compare(name, ((name, graphs[name], year) for year in years))
