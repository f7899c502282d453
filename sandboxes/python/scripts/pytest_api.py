class Failed(BaseException):
    pass
