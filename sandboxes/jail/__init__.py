"""The jail, and the processes that keep it.

    server (Node)        holds expected values; trusts only the supervisor's measurements
      supervisor         trusted and outside the jail; passes data through, watches the limits
        fork server      a fresh interpreter inside the jail; never reads a request
          child          one for each run; reads its own request, then runs untrusted code

Data reaches a child only through files that the fork server passes on unread, so no child inherits another's.
"""
