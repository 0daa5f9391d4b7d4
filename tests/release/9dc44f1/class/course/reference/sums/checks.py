from mutagrade.checks import check, expect


@check("code", weight=3)
def test_double(student):
    """double doubles"""
    expect(student.call("double", 4), 8)


@check("code", weight=2, hidden=True)
def test_negate(student):
    """negate changes the sign"""
    expect(student.call("negate", 4), -4)
