"""Courses. Each folder uses only those below it.

grading/     a class's submissions to marks
authoring/   a teacher starts, proves and hands out a course
learning/    a learner's folder and progress
checking/    one program against one lesson's goals
driver/      the part of a check that runs in the worker
format/      a course's files as plain values
"""
