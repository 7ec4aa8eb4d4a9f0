"""Spark 4 with Iceberg and Delta. Its built-in client is still that of Hive 2.3."""

from pathlib import Path

from support.servers.installation import Installation
from support.tools import conda, java, maven
from support.tools.cache import cached_folder

_SPARK = "pyspark=4.1.1"  # Delta 4.1.0 needs a class that 4.1.2 lacks.
_JAVA = range(17, 23)
_TABLE_FORMATS = (
    maven.alone("org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.11.0"),
    maven.Artifact("io.delta:delta-spark_4.1_2.13:4.1.0", without=("org.apache.hadoop:*", "org.apache.spark:*")),
)
# Spark reaches into these parts of the JDK.
JVM_OPTIONS = tuple(
    f"--add-opens=java.base/{package}=ALL-UNNAMED"
    for package in (
        "java.lang",
        "java.lang.invoke",
        "java.net",
        "java.nio",
        "java.util",
        "sun.nio.ch",
        "sun.util.calendar",
    )
)


def installation() -> Installation:
    def fill(folder: Path) -> None:
        conda.install("Spark 4.1", [_SPARK], folder / "prefix", dependencies=False)

    jars = sorted(cached_folder("java/spark", _SPARK, fill).glob("prefix/**/pyspark/jars/*.jar"))
    return Installation(java.jdk(_JAVA), (*jars, *maven.fetch("Iceberg and Delta", _TABLE_FORMATS)))
