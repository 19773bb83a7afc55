# The runtime for C and C++: the compilers and make. The kit needs no library.
ARG BASE_IMAGE=docker.io/library/gcc:14
FROM ${BASE_IMAGE}
