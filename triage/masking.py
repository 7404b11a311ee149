"""Takes secrets and home folders out of text."""

import re

MASK = "[masked]"

_TOKEN = "|".join([
    r"gh[pousr]_[A-Za-z0-9]{30,}",
    r"github_pat_\w{30,}",
    r"glpat-[\w-]{20,}",
    r"hf_[A-Za-z0-9]{30,}",
    r"sk-(?=[\w-]{0,60}\d)[\w-]{20,}",
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    r"xox[abeprs]-[\w-]{10,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"AIza[\w-]{35}",
    r"ya29\.[\w-]{20,}",
    r"npm_[A-Za-z0-9]{30,}",
    r"pypi-AgE[\w-]{30,}",
    r"tkb_[\w-]{30,}",
    r"eyJ[\w-]{8,2000}+\.eyJ[\w-]{8,8000}+\.[\w-]{8,}",
])  # fmt: skip
_SECRET_NAME = r"password|passwd|secret|token|api[_-]?key|access[_-]?key|account[_-]?key|signature"
_ASSIGNMENT = rf"(?i)((?:{_SECRET_NAME})(?:_key)?\\?[\"']?[ \t]{{0,3}}[=:][ \t]{{0,3}}\\?[\"']?)"
# A digit tells a value from code such as `token = tokenizer.eos_token` or `password=password`.
_VALUE = r"(?=[^\s\"'&,;()]{0,200}\d)[\w+/=~!@#%^*-][\w+/=~!@#$%^*.-]{7,}+(?![(\[])"

# Each rule runs only where one of its lower-case hints occurs: most text holds no secret.
_RULES: list[tuple[tuple[str, ...], re.Pattern[str]]] = [
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "hf_", "sk-", "k_live_",
         "k_test_", "xox", "akia", "asia", "aiza", "ya29.", "npm_", "pypi-age", "tkb_", "eyj"),
        re.compile(rf"()(?<![A-Za-z0-9-])(?:{_TOKEN})"),
    ),
    (
        ("private key-----",),
        re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*+)(?:[\w+/=\\]{16,}+\s*+)++"),
    ),
    (("://",), re.compile(r"(://(?:[^\s/:@]{0,100}+:|(?=\w{20,}+@)))[^\s/@]{1,200}+(?=@)")),
    (("--",), re.compile(r"(--(?:[a-z]{1,12}-)?(?:token|secret|api-?key) )" + _VALUE)),
    (("sig=", "sessionid="), re.compile(r"([?&]sig=|sessionid=)" + _VALUE)),
    (
        ("bearer ", "authorization"),
        re.compile(
            r"(?i)(\bbearer (?=\S{0,200}\d)|authorization[\"']?: ?[\"']?(?:bearer|basic|token) )"
            r"[\w.~+/=-]{12,}"
        ),
    ),
    (("hooks.slack.com",), re.compile(r"(hooks\.slack\.com/services/)[\w/]+")),
    (("passw", "secret", "token", "key", "signature"), re.compile(_ASSIGNMENT + _VALUE)),
    (
        ("passw",),
        re.compile(
            r"(PASSWORD=(?![\"'$])|--password[= ](?![\"'$-])|(?i:password)[\"']? ?[=:] ?[\"'])"
            r"[^\s\"'\[,)]{4,}+"
        ),
    ),
]  # fmt: skip
_HOME = re.compile(
    r"(?:/(?:home|Users)/[^/\s\"']{1,64}+"
    r"|\b[A-Za-z]:\\{1,2}(?i:users)\\{1,2}(?:[^\\\n\"']{1,64}+(?=\\)|[^\\\s\"']{1,64}+))"
)


def mask_secrets(text: str) -> str:
    lowered = text.lower()
    for hints, pattern in _RULES:
        if any(hint in lowered for hint in hints):
            text = pattern.sub(rf"\1{MASK}", text)
    return text


def mask_home_folders(text: str) -> str:
    return _HOME.sub("~", text)
