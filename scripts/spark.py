"""Runs the SQL tests' models on local Spark, which is too large to be a test dependency.

With Java and `pip install pyspark`, from the top of the checkout: python -m scripts.spark
"""

import sys

import numpy as np
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession, types

from reportgen.model.sql import to_sql
from tests.model.sql.cases import CASES, equation, line, reader
from tests.model.sql.databases import records

TYPES = {
    "float64": types.DoubleType(),
    "float32": types.FloatType(),
    "int64": types.LongType(),
    "bool": types.BooleanType(),
}


def difference(spark: SparkSession, case: str) -> float:
    model, rows = CASES[case]()
    columns = [
        types.StructField(name, TYPES.get(str(kind), types.StringType()))
        for name, kind in rows.dtypes.items()
    ]
    spark.createDataFrame(records(rows), types.StructType(columns)).createOrReplaceTempView("input")
    scored = spark.sql(to_sql(model, "spark"))
    assert scored.columns[: rows.shape[1]] == list(rows)
    results = scored.collect()
    if model.points:
        assert [row.points for row in results] == model.total_points(reader(model, rows)).tolist()
    found = np.array([row.probability for row in results], float)
    return float(np.abs(found - model.probabilities(reader(model, rows))).max())


def stops_at_unreadable_text(spark: SparkSession) -> bool:
    """Even with ANSI mode off, where a cast gives NULL."""
    spark.conf.set("spark.sql.ansi.enabled", "false")
    spark.sql("SELECT '12 lb' AS x").createOrReplaceTempView("input")
    try:
        spark.sql(to_sql(equation(line()), "spark")).collect()
    except PySparkException as error:
        return "Not a number: 12 lb" in str(error)
    return False


def main() -> int:
    local = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    spark = (
        local.config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .getOrCreate()
    )
    differences = []
    for case in CASES:
        differences.append(difference(spark, case))
        print(f"{differences[-1]:.0e}  {case}", flush=True)
    print(f"Spark {spark.version}, {len(differences)} cases: at most {np.max(differences):.0e} from Python")
    stops = stops_at_unreadable_text(spark)
    print(f"Text that is no number {'stops' if stops else 'DOES NOT STOP'} the query")
    return 0 if stops and np.max(differences) <= 1e-9 else 1


if __name__ == "__main__":
    sys.exit(main())
