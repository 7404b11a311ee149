import pytest

from triage.masking import mask_home_folders, mask_secrets

SECRET = "x7Kq" * 9


@pytest.mark.parametrize(
    "text",
    [
        f"token ghp_{SECRET} is invalid",
        f"login(token='hf_{SECRET}')",
        f"Incorrect API key provided: sk-proj-{SECRET}",
        f"https://kim:{SECRET}@example.test/repo.git",
        f"https://{SECRET}@example.test/repo.git",
        f"redis://:{SECRET}@cache:6379",
        f"Authorization: Bearer {SECRET}",
        f"headers={{'Authorization': 'Basic {SECRET}'}}",
        f"export AWS_SECRET_ACCESS_KEY={SECRET}",
        f'{{"api_key": "{SECRET}"}}',
        f"GET /blob?X-Amz-Signature={SECRET}&x=1",
        f"GET /blob?sv=2024&sig={SECRET}",
        f"deploy --token {SECRET} --verbose",
        f"Cookie: sessionid={SECRET}; theme=dark",
        f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}\n{SECRET}\n-----END RSA PRIVATE KEY-----",
        f"eyJ{SECRET}.eyJ{SECRET}.{SECRET}",
    ],
)
def test_secrets_are_masked_once_and_for_all(text):
    masked = mask_secrets(text)
    assert "x7Kq" not in masked
    assert mask_secrets(masked) == masked


@pytest.mark.parametrize("text", ["DB_PASSWORD=opensesame", "connect(password='opensesame')"])
def test_passwords_without_digits_are_masked(text):
    assert "sesame" not in mask_secrets(text)


@pytest.mark.parametrize(
    "text",
    [
        "pad_token = tokenizer.eos_token",
        "connect(user=user, password=password)",
        "token = vocab2index[word]",
        "SyntaxError: Unexpected token: identifier",
        "pip install scikit-learn task-scheduler-for-python3",
        "https://example.test:8080/path?mail=kim@example.test",
        "ssh://git@example.test/repo.git",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    ],
)
def test_code_is_left_alone(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ('File "/home/kim/app.py"', 'File "~/app.py"'),
        ("/Users/kim.lee/app.py", "~/app.py"),
        (r"C:\Users\Kim Lee\app.py", r"~\app.py"),
        (r"'C:\\Users\\kim\\app.py'", r"'~\\app.py'"),
    ],
)
def test_home_folders_are_masked(text, masked):
    assert mask_home_folders(text) == masked
