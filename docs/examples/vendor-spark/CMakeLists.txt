cmake_minimum_required(VERSION 3.25)
project(spark_module LANGUAGES CXX)

# Spark's build 1.2.1.spark2 has the protocol of Hive 1.2, so it needs no overlay, and no fingerprint can find it.
find_package(polyhive 0.2 REQUIRED)
polyhive_add_module(NAME spark-2 BASE hive-1.2)
