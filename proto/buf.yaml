version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # The bot dials, but the referee asks: "PlayRequest" would name the bot's replies.
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
    # The 52 cards explain themselves.
    - COMMENT_ENUM_VALUE
breaking:
  use:
    - FILE
