"""Small downloads and grade sheets in the form that each LMS gives them."""

from pathlib import Path

INPUTS = Path(__file__).with_name("inputs")
CANVAS = {
    "leeann_101_9001_helpers.py": "old",
    "leeann_101_10002_helpers-1.py": "new",
    "leeann_101_10003_mini-2.ipynb": "ann",
    "leeann_101_10004_plot-1.png": "",
    "raybob_LATE_102_9004_mini_2027_03.ipynb": "bob",
    "youngcy_103_text.html": "",
}
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Mini: gaps (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,15.00,(read only)
"Lee, Ann",101,007,alee,A,9.50,,95.00
"Ray, Bob",102,101,bray,A,8.00,1.00,80.00
"Young, Cy",103,009,cyoung,B,,EX,
"Park, Dee",104,010,dpark,B,7.00,,70.00
"""
MOODLE = {
    "Ann Lee_11_assignsubmission_file/mini.ipynb": "ann",
    "Ann Lee_11_assignsubmission_file/code/helpers.py": "",
    "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html": "",
    "Bob Ray_12_assignsubmission_file_/mini.ipynb": "bob",
    "Zoë O'Neil_13_assignsubmission_file_my_mini.ipynb": "zoe",
}
MOODLE_SHEET = """\
\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (submission)
Participant 11,Ann Lee,ann@example.org,Submitted,,100.00,"Monday, 1 March 2027, 9:10 PM"
Participant 12,Bob Ray,bob@example.org,Submitted,,100.00,"Wednesday, 3 March 2027, 8:00 AM"
Participant 14,Dee Park,dee@example.org,No submission,,100.00,-
"""
_ANN = "Lab_1_a_lee_attempt_2027-03-0"
BLACKBOARD = {
    f"{_ANN}1-20-00-00.txt": "Name: Ann Lee (a_lee)\r\nFiles:\r\n\tOriginal filename: my helpers.py"
    f"\r\n\tFilename: {_ANN}1-20-00-00_my20helpers.py\r\n",
    f"{_ANN}1-20-00-00_my20helpers.py": "first",
    f"{_ANN}1-20-00-00_mini.ipynb": "first",
    f"{_ANN}2-09-00-05.txt": "Name: Ann Lee (a_lee)\n",
    f"{_ANN}2-09-00-05_mini (1).ipynb": "%run 'my helpers.py'",
    "Lab_1_bray_attempt_2027-03-01-10-00-00_mini.ipynb": "bob",
    "Lab_1_bray_attempt_2027-03-05-10-00-00_notes.pdf": "",
}
BLACKBOARD_SHEET = """\
Last Name\tFirst Name\tUsername\tStudent ID\tLab 1 [Total Pts: 15 Score] |664617
Lee\tAnn\ta_lee\t007\tNeeds Grading
Ray\tBob\tbray\t008\t
"""
BRIGHTSPACE = {
    "35244-46138 - Ann Lee - Mar 9, 2027 1147 PM/mini.ipynb": "first",
    "35244-46138 - Ann Lee - Mar 10, 2027 12:05 AM/mini.ipynb": "second",
    "35245-46138 - Bob Ray-Diaz - Mar 1, 2027 919 PM - a - b.ipynb": "bob",
    "index.html": "",
}
BRIGHTSPACE_SHEET = """\
OrgDefinedId,Last Name,First Name,Mini Points Grade <Numeric MaxPoints:15>,End-of-Line Indicator
#007,Lee,Ann,,#
#35244,Ray-Diaz,Bob,,#
"""
GRADESCOPE = {
    "submission_1/mini.ipynb": "",
    "submission_metadata.yml": """\
---
submission_1:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: ann@example.org
  - :name: Bob Ray
    :sid:
    :email: bob@example.org
  :created_at: &1 2027-03-02 02:52:07.938335000 Z
  :results:
    tests:
    - {name: a, output: "submitters: none"}
  :history:
  - :id: 7
    :created_at: *1
    :score: 3.5
    :results: {score: 3.5}
...
submission_2:
  :submitters:
  - :name: Cy Young
""",
}
